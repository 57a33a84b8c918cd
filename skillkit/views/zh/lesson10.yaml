Note each request_id in the set. If it is there already, return without paying.: 把每个 request_id 记到集合里。如果它已经在里面，就不付款，直接返回。
"Copy the options of guarded_refund above: permission, allow, approval and sensitive.": 参照上面 guarded_refund 的选项：permission、allow、approval 和 sensitive。
The address would be written to the audit log.: 地址会被写进审计日志。
"After the requests {sent}, the bank has {bank}, but it should have {right}.": "收到请求 {sent} 之后，银行的记录是 {bank}，应当是 {right}。"
'It returned {got!r}. Return "paid" every time.': '它返回了 {got!r}。每次都应返回 "paid"。'
9 Sample Road: 示例路 9 号
