# How a schema and its function differ.
"{misfit}; {misfit2}": "{misfit}；{misfit2}"
"the function takes no {name} from the model": "函数不接受模型提供的 {name}"
"the schema has no {name}": "schema 里没有 {name}"
"{name} is optional in the schema but has no default": "{name} 在 schema 里是可选的，却没有默认值"
