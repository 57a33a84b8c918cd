# Why a call could not be read.
it was cut off: 它被截断了
"the reply was cut off, so the call may have been a draft": 回复被截断了，这个调用可能只是草稿
it is nested too deeply: 嵌套太深
"it is nested more than {count} levels deep": "嵌套超过了 {count} 层"
a string holds half of a Unicode surrogate pair: 某个字符串里只有半个 Unicode 代理对
a string has a backslash that starts no JSON escape: 某个字符串里的反斜杠不是合法的 JSON 转义
one argument holds the markup of the next: 一个参数里混进了下一个参数的标记
its format is unknown. Use the format that you were given for calls: 格式无法识别，请使用规定的调用格式
one value in parentheses may or may not be a list: 括号里只有一个值，无法判断它是不是列表
"it has several different sets of arguments; make one call for each": 它有几组不同的参数，请为每组单独调用一次
the arguments are not a JSON object: 参数不是 JSON 对象
an argument stands outside its braces: 有一个参数写在了花括号外面
'a call is an object with just the keys "name" and "arguments"': '调用必须是只含 "name" 和 "arguments" 两个键的对象'
"expected {expected} at {text}": "在 {text} 处应当是{expected}"
"{number} is not a finite number": "{number} 不是有限的数"
"{key} is given twice, with different values": "{key} 出现了两次，而且值不同"
