"Refused by the stand-in: {what} needs the field {name} ({kind}).": 模拟服务器拒绝了请求：{what} 必须有 {name} 字段（{kind}）。
"Refused by the stand-in: {field} can't be {value!r} here.": 模拟服务器拒绝了请求：这里的 {field} 不能是 {value!r}。
"Refused by the stand-in: a result answers no call before it.": 模拟服务器拒绝了请求：有一个结果在前面找不到对应的调用。
"Refused by the stand-in: a call is not followed by its result.": 模拟服务器拒绝了请求：有一个调用后面没有紧跟它的结果。
One exchange, in each API: 同一段对话，三种 API
The first reply: 第一条回复
The definitions: 技能定义
The last request, without tools: 最后一次请求（略去 tools）
The last reply: 最后一条回复
Part: 查看
The model's replies, in shapes written by the stand-in.: 回复出自模型，外层格式由模拟服务器生成。
Start from messages_loop above. The table shows where instructions and errors go.: 可以从上面的 messages_loop 改起。指令和错误标记该放在哪里，见对照表。
Let me look.: 我来查一下。
All checked.: 都查好了。
Check the stock.: 查一下库存。
Send every request with api.messages.: 每次请求都要用 api.messages 发送。
It returns {got!r}, but the answer is {right!r}.: 返回的是 {got!r}，而模型的回答是 {right!r}。
Send tools with every request.: 每次请求都要带上 tools。
Send RULES with every request, in the field system.: 每次请求都要把 RULES 放在 system 字段里。
Keep every call and its result in the history.: 每个调用和它的结果都要留在对话历史里。
"The results should hold the stock: 37 for A0045, and 120 for B0012.": 结果里应当是库存数量：A0045 是 37，B0012 是 120。
Set is_error on the call that failed, and on no other.: 请给失败的那个调用标上 is_error，其余的不要标。
Each becomes a dict with a "type". Two of the four get another name, as the table shows.: 四种取值都要变成带 "type" 的字典，其中两种换了名字，见对照表。
image.url is data:TYPE;base64,DATA. Messages wants the type and the data apart.: image.url 的格式是 data:类型;base64,数据。Messages 要求把类型和数据分开写。
'The block needs "type": "image", and a dict as its "source".': '这个内容块要有 "type": "image"，而且 "source" 是一个字典。'
In the source, {field} is {got!r}, but it should be {right!r}.: source 里的 {field} 是 {got!r}，应当是 {right!r}。
