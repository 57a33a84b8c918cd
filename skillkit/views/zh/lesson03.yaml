each.definition["function"] has all of it, and json.dumps turns that into text.: each.definition["function"] 里什么都有，用 json.dumps 就能把它变成文字。
reply.split("</think>")[-1] is what follows the thinking. Thinking can be cut off, too.: reply.split("</think>")[-1] 是思考之后的内容。别忘了思考也可能被截断。
The model can't know which values operation takes.: 模型无从知道 operation 可以取哪些值。
'Keep form: it tells the model how to write a call.': 请保留 form：它告诉模型调用该怎么写。
The prompt offers get_inventory even when it is not in the list.: 即使列表里没有 get_inventory，提示词里也提供了它。
The prompt doesn't name {name}.: 提示词里没有提到 {name}。
The prompt doesn't say what {name} does.: 提示词里没有说明 {name} 的用途。
The model can't know of the parameter {name}.: 模型无从知道有 {name} 这个参数。
The description of {name} is written in escapes. Give json.dumps ensure_ascii=False.: '{name} 的描述被写成了 \uXXXX 转义，模型很难读懂。请给 json.dumps 加上 ensure_ascii=False。'
<think>Maybe {mouse}? No need.</think>Good morning!: <think>要不要 {mouse}？不用。</think>早上好！
<think>Maybe {mouse}? No, the cable.</think>{cable}: <think>要不要 {mouse}？不对，问的是数据线。</think>{cable}
<think>Maybe {mouse}? Or perh: <think>要不要 {mouse}？还是
"<think>\nMaybe {mouse}?\nNo.\n</think>\n{cable}": "<think>\n要不要 {mouse}？\n不对。\n</think>\n{cable}"
