# Why a registry holds a file.
'Anyone could write with {name}. Give it a permission, or kind="read".': '任何人都能用 {name} 执行写操作。请给它加上 permission，或声明 kind="read"。'
"{name} has no http section, so there is nothing to run.": "{name} 没有 http 部分，无法执行。"
"{name} needs {permission}, which is not a known permission.": "{name} 需要 {permission}，但没有这项权限。"
"{name} no longer has its {guards}.": "{name} 失去了原有的防护：{guards}。"
"{name} is already in {file}.": "{file} 里已经有 {name} 了。"
