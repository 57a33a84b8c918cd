# Labels of the lessons' widgets.
One question, asked twice: 同一个问题，问两次
Without skills: 没有技能
With skills: 有技能
Run {name} (untick to try any other definition): 运行 {name}（取消勾选即可试用任意定义）
Edit a definition: 编辑一份定义
Definition: 定义
Call it: 调用
Lint error: lint 错误
Lint warning: lint 警告
It loads, and the lint finds nothing.: 加载成功，lint 也没有发现问题。
Fix the definition first.: 请先修正定义。
What the model is sent, with the JSON Schema: 发给模型的内容（含 JSON Schema）
No function is behind it, so the arguments come back.: 它背后没有函数，所以参数会原样返回。
(left out): （不填）
Refused: 已拒绝
How is this reply read?: 这条回复会被怎样解析？
Prompt: 提示词
Reply: 回复
Parser: 解析器
What it finds: 解析结果
Sample: 样例
typed by you: 手动输入
Crashes: 崩溃
Request: 请求
Tokens read: 读入的 token
Tokens written: 写出的 token
The last request in {mode} mode: '{mode} 模式的最后一次请求'
One question, in both modes: 同一个问题，两种模式
From words to arguments: 从词语到参数
Sentence: 句子
Extract: 提取
Parameter: 参数
Value: 值
Comes from: 来源
Type a sentence first.: 请先输入一句话。
'No words match: worked out, or made up?': 没有对应的词：是推算的，还是编造的？
Left out, so the default applies: 未填写，使用默认值
Where does a call stop?: 调用停在哪一关？
Example: 示例
(your own): （自己写的）
Skill: 技能
Arguments: 参数
Send: 发送
To model: 告知模型
Is it JSON?: 是 JSON 吗？
Is it on the allow-list?: 在白名单上吗？
Is it permitted?: 有权限吗？
Does it fit the schema?: 符合 schema 吗？
Does it keep the rules?: 符合业务规则吗？
Is it approved?: 获得批准了吗？
Does it run, in time?: 能按时运行完吗？
Is the result as declared?: 返回值与声明一致吗？
passed: 通过
stopped here: 停在这里
not reached: 未到达
A run, message by message: 逐条消息看一次运行
Message: 消息
Back: 上一步
Next: 下一步
"Message {number} of {count}": "第 {number} 条消息，共 {count} 条"
"Your program answers the call to {name} in message {number}, under the same id.": "你的程序用同一个 id，回应第 {number} 条消息中对 {name} 的调用。"
The user asks. So far, this is the whole conversation.: 用户提问。到目前为止，这就是全部对话。
"Request {number} sent all that came before. The model replies with calls, and each is owed a result.": "第 {number} 次请求发送了此前的全部消息。模型回复的是调用，每个调用都要有一个结果。"
"Request {number} sent all that came before. The reply has no call, so the loop ends.": "第 {number} 次请求发送了此前的全部消息。回复里没有调用，循环到此结束。"
No request was made for this one. skillkit wrote it, to close the run.: 这条消息不是请求得来的，而是 skillkit 为结束运行而写的。
"The rounds are used up, so request {number} asked for words and offered no skills.": "轮数已用完，所以第 {number} 次请求不再提供技能，只要求用文字回答。"
written by skillkit: 由 skillkit 写入
Which skills would be offered?: 哪些技能会提供给模型？
Route: 路由
Offer these to the model: 把这些技能交给模型
Tokens, estimated: token 数（估算）
All skills: 全部技能
Those chosen: 选中的技能
Keywords: 关键词
Meaning (a download): 语义（需下载）
A model picks the domain: 由模型选领域
How many: 数量
a match: 匹配
only fills up: 仅用于补足数量
What still fits?: 还能装下什么？
Budget: 预算
By hand: 手写版
goal kept, calls paired: 目标还在，调用与结果成对
over the budget: 超出预算
the goal is lost: 目标丢了
a call and its result are parted: 调用与结果被拆散了
The approval desk: 审批台
Caller: 调用者
"Your decision:": 请你决定：
No call is waiting.: 没有等待审批的调用。
"Really done so far:": 目前真正执行过的：
Description: 描述
Put a description on trial: 检验一条描述
Evaluate: 评估
"Exact match went from {before:.0%} to {after:.0%}, a change of {change}.": "完全匹配率从 {before:.0%} 变为 {after:.0%}，变化为 {change}。"
Roll back: 回滚
Release a skill: 发布一个技能
Save and reload: 保存并重新加载
This file is held: 此文件已被扣下
This file is live: 此文件已上线
Rolled back: 已回滚
"Callers get version {number} until the file is edited and saved.": "在文件被修改并保存之前，调用者得到的都是第 {number} 版。"
The text is the same as before, so nothing changed.: 内容与之前相同，所以没有任何变化。
This file is not held, so there is nothing to approve.: 此文件没有被扣下，无需批准。
There is no earlier version to go back to.: 没有更早的版本可以回滚。
What a caller gets now: 调用者现在得到的结果
