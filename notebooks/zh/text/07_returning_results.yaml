some servers refuse an empty list: 有的服务器不接受空列表
How many units of A0045 and of B0012 are in stock?: A0045 和 B0012 各有多少件库存？
The user's message: 用户的消息
what was asked: 问了什么
The assistant's message: 助手的消息
the calls, with their ids: 各个调用及其 id
A tool message for each call: 每个调用一条 tool 消息
its id, and its result: 调用的 id 和结果
"Refused with status {error.status_code}: {error.body}": "请求被拒绝，状态码 {error.status_code}：{error.body}"
How many units of B0012 are in stock?: B0012 还有多少件库存？
a model can go on calling for ever: 模型可能没完没了地调用下去
Out of rounds. Ask once more, with no skills, so that the model can say how far it got.: 轮数用完了。不带技能再问一次，让模型说说做到了哪一步。
First get the stock of C0731. Then work out that number × 25.: 先查 C0731 的库存，再把它乘以 25。
How many units of A0046 are there?: A0046 还有多少件？
'\n[{len(event.messages)} messages so far]': '\n[目前共 {len(event.messages)} 条消息]'
The call timed out.: 调用超时。
