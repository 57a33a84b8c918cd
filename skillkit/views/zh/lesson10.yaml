Permission: 权限
This skill, on this data?: 能用这个技能、碰这份数据吗？
Rules: 业务规则
Does it make sense?: 合乎情理吗？
Approval: 审批
Does a person agree?: 有人同意吗？
Execution: 执行
In time, and only once: 限时完成，不重复写入
Audit log: 审计日志
Who did what?: 谁做了什么？
Note each request_id in the set. If it is there already, return without paying.: 把每个 request_id 记到集合里。如果它已经在里面，就不付款，直接返回。
"One request for 50 came twice, and the bank has {bank}.": "同一个付款 50 的请求来了两次，银行的记录是 {bank}。"
'Return "paid" both times: the first reply was lost.': '两次都要返回 "paid"，因为第一次的回复丢了。'
A new request for the same amount must be paid. Go by its id.: 金额相同的新请求也必须付款。请按请求的 id 判断。
"Copy the options of guarded_refund above: permission, allow, approval and sensitive.": 参照上面 guarded_refund 的选项：permission、allow、approval 和 sensitive。
'A caller without the permission "orders" got through.': '没有 "orders" 权限的调用者也通过了。'
C001 redirected O1003, which belongs to C002. Check the data too.: C001 改寄了属于 C002 的订单 O1003。数据权限也要检查。
"An ordinary redirect of C001's own order should just run. It got: {outcome}": "C001 用普通快递改寄自己的订单，应当直接执行，实际却是：{outcome}"
Express should need approval.: 加急配送应当需要审批。
The address would be written to the audit log.: 地址会被写进审计日志。
