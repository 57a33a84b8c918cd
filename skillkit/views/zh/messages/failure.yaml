# Why a definition was refused, or a model gave no reply: the errors that a learner meets.
"DefinitionError: {failure}": "定义有误：{failure}"
"ModelError: {failure}": "模型出错：{failure}"

"The schema of {name} doesn't match the function {function}: {misfit}.": "{name} 的 schema 与函数 {function} 不匹配：{misfit}。"
"Not valid JSON (line {line}, column {column}, at {near}): {why}.": "不是有效的 JSON（第 {line} 行第 {column} 列，{near} 处）：{why}。"
"Not valid JSON (line {line}, column {column}): {why}.": "不是有效的 JSON（第 {line} 行第 {column} 列）：{why}。"
"the key {key} is given twice": "键 {key} 出现了两次"
"{key} is given twice, with different values.": "{key} 出现了两次，而且值不同。"
'A definition needs a "name" (or "skill_name").': '定义里必须有 "name"（或 "skill_name"）。'
"A definition is an object with a name, not {value}.": "定义必须是一个带名称的对象，而不是 {value}。"
"A skill is made from a function, not from {value}.": "技能要用函数来创建，不能用 {value}。"
"Unknown option {option}. Use {options}.": "没有 {option} 这个选项。可用：{options}。"
'Providers refuse the name {name}. Give one of up to 64 ASCII letters, digits, _ or -, as in skill(function, name="get_stock").': '服务商不接受 {name} 这个名称。名称只能由英文字母、数字、_ 和 - 组成，最长 64 个字符，例如 skill(function, name="get_stock")。'
"{where}: unknown key {key}. Did you mean {meant}?": "{where}：无法识别键 {key}。你想写的是 {meant} 吗？"
"{where}: unknown type {kind}. Use {kinds}.": "{where}：无法识别类型 {kind}。可用：{kinds}。"
"{where}: {key} is blank. Give it a value, or remove it.": "{where}：{key} 是空的。请给它一个值，或者删掉它。"
'{where}: each needs a "name", and {entry} has none.': '{where}：每一项都要有 "name"，而 {entry} 没有。'
"{where}: {name} is listed twice.": "{where}：{name} 列出了两次。"
"{where}: required must list the names of properties.": "{where}：required 必须是属性名的列表。"
'{where} must be {{"type": "object", "properties": ...}} or a list.': '{where} 必须是 {{"type": "object", "properties": ...}} 或者一个列表。'
'{where} must be a schema such as {{"type": "string"}}.': '{where} 必须是一个 schema，例如 {{"type": "string"}}。'
"{where}: {option} must be {wanted}, not {value}.": "{where}：{option} 必须是 {wanted}，而不是 {value}。"

"This question has no recorded reply, so it needs the model: {model}, a download of {size} GB{more}. To download it, run this in a cell, and ask again:{code}To get back to the recording, undo your change, restart the kernel, and run the cells from the top.": "这个问题没有录制的回复，所以需要模型 {model}，下载量是 {size} GB{more}。要下载它，请在单元格中运行下面的代码，然后再问一次：{code}要回到录制的回复，请撤销你的修改，重启内核，再从头运行各个单元格。"
"{model} needs a key. Put {variable}=... in .env.": "{model} 需要密钥。请在 .env 里写上 {variable}=...。"
"Can't reach {host} ({why}). Check that the server is running, and the URL.": "连不上 {host}（{why}）。请检查服务器是否在运行，以及 URL 是否正确。"
"Can't reach {host} ({why}). Check the network and any proxy, and the URL.": "连不上 {host}（{why}）。请检查网络、代理和 URL。"
"The reply of {model} broke off ({why}). Try again.": "{model} 的回复中断了（{why}）。请再试一次。"
"{host} said nothing for {seconds} s. Try again, or allow longer with Model(timeout=...).": "{host} 在 {seconds} s 内没有任何响应。请再试一次，或者用 Model(timeout=...) 延长等待时间。"
"{model} failed (HTTP {status}: {said}). {advice}": "{model} 请求失败（HTTP {status}：{said}）。{advice}"
"The model gave no valid {kind} in {count} tries. In the last, {answer} Its replies and calls are in error.run.": "模型尝试了 {count} 次，都没有给出有效的 {kind}。最后一次：{answer}它的回复和调用都在 error.run 里。"
