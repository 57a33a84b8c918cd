# What was changed in a call, with nothing lost.
"{place}: read null as not given": "{place}：把 null 当作未提供"
"{place}: read the synonym {shown} as {shown2}": "{place}：把同义词 {shown} 读作 {shown2}"
"{place}: read {shown} as {shown2}": "{place}：把 {shown} 读作 {shown2}"
"read the name {sent} as {name}": "把名称 {sent} 读作 {name}"
"read missing arguments as {{}}": "把缺失的参数读作 {{}}"
read a Python literal: 按 Python 字面量读取
took the arguments out of a list: 从列表中取出了参数
"took the arguments out of {key}": "从 {key} 中取出了参数"
took an object in place of a JSON string: 收到的是对象而不是 JSON 字符串，已照常读取
removed a doubled brace: 去掉了重复的花括号
removed a trailing comma: 去掉了末尾多余的逗号
removed a comment or an escape between values: 去掉了值之间的注释或转义符
removed a fence or stray marks around the arguments: 去掉了参数外面的代码围栏或多余符号
quoted a bare key: 给没有引号的键加上了引号
straightened curly quotes: 把弯引号换成了直引号
escaped a line break in a string: 转义了字符串里的换行
replaced full-width punctuation: 把全角标点换成了半角
decoded arguments that were encoded twice: 解码了被编码两次的参数
dropped an empty or repeated copy of the arguments: 丢弃了空的或重复的一份参数
dropped an empty key: 丢弃了一个空键
closed an argument's tag: 补上了参数的结束标签
