One key names the calls that must be made, and another the words that the answer must have. The worked example uses both.: 有一个键列出必须发起的调用，另一个键列出回答里必须有的内容。示范里两个都用到了。
"ZZ105 costs {yuan} yuan.": "ZZ105 的票价是 {yuan} 元。"
"A good assistant fails your case: {faults}": "表现正常的助手没能通过你的用例：{faults}"
An assistant that gives the wrong price passes your case.: 说错价格的助手通过了你的用例。
An assistant that only guesses the price passes your case.: 不查就猜价格的助手通过了你的用例。
travel.FLIGHTS has a list for each route, and each flight's number comes first. Raise CallError to tell the model what is wrong.: travel.FLIGHTS 里每条航线对应一个列表，每个航班的第一项是航班号。抛出 CallError，就能告诉模型错在哪里。
# Its widget.
Your assistant: 你的助手
Check my files: 检查我的文件
Play the conversations: 运行对话
Really run my skills, writes too: 真的执行我的技能，包括写操作
"Write {count} conversations or more.": "请写至少 {count} 段对话。"
Add a turn that expects a call, and checks the answer with says.: 加一轮期望有调用、并用 says 检查回答的对话。
Add a conversation of two turns or more.: 加一段至少两轮的对话。
Add a turn in which a call would be wrong, with never_calls.: 加一轮不该发起某个调用的对话，用 never_calls 写明。
Add a skill with kind="read".: 加一个 kind="read" 的技能。
Give the agent instructions.: 给智能体写上系统指令。
Add a skill that changes something.: 加一个会修改数据的技能。
"{name} is a write. Give it approval or a permission.": "{name} 是写操作，请给它加上 approval 或 permission。"
"Played {done} of {count}.": "已运行 {done} 段，共 {count} 段。"
"{passed} of {count} conversations pass.": "{count} 段对话中通过了 {passed} 段。"
"Stage 5: open it. In a terminal, in this notebook's folder, run:": 第 5 阶段：打开它。在终端里进入本笔记本所在的文件夹，运行：
Write the conversations: 写下对话
Look things up: 查询
Change something, safely: 安全地修改
Pass the conversations: 通过对话测试
to do: 待完成
done: 已完成
not checked: 未检查
Stage: 阶段
State: 状态
