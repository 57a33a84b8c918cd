a JSON value: 一个 JSON 值
a key: 一个键
a call: 一个调用
arguments or a closing tag: 参数或结束标签
the end of the value: 值的结尾
"',' or '{closer}'": " ',' 或 '{closer}'"
