Chat: 对话
Mode: 模式
Model name: 模型名称
Instructions: 系统指令
"Optional, such as: Answer in one sentence.": 可不填，例如：请用一句中文回答。
"Skipped {name}: {reason}": "已跳过 {name}：{reason}"
Skills: 技能
Type here, and press Enter: 在这里输入，按回车发送
Ask again: 再问一次
Save as an eval case: 保存为评估用例
Reload files: 重新加载文件
New chat: 新对话
Approve: 批准
Decline: 拒绝
"Run {name} with these arguments?": "要用这些参数运行 {name} 吗？"
Wait for the reply, or press Stop.: 请等待回复，或按“停止”。
Approve or decline the call first.: 请先批准或拒绝这个调用。
Asked again below. The model no longer sees this reply.: 已在下方重新提问，模型不会再看到这条回复。
It is saved already.: 已经保存过了。
Nothing to save.: 没有可保存的内容。
no call: 不调用任何技能
"Saved in {file}. The case expects {calls}.": "已保存到 {file}。这条用例的期望是：{calls}。"
"Running {name}…": "正在运行 {name}……"
Writing…: 正在输出……
Waiting for the model…: 等待模型回复……
Until it is fixed, its last working skills stay in use.: 修好之前，继续使用它上一次正常加载的技能。
"Advice on the definitions ({count})": "对技能定义的建议（{count} 条）"
Printed: 打印
a cell: 单元格
"{name} in {file} is no skill yet. Put @skill above it.": "{file} 里的 {name} 还不是技能。请在它上方加上 @skill。"
"{name} from {new} is used, and not the older one from {old}.": "{name} 有重名：现在用的是 {new} 里较新的那个，而不是 {old} 里的。"
It did not finish loading. Does its top level loop, or wait for input?: 文件一直没有加载完。它的顶层代码是不是有死循环，或者在等待输入？
"Cases left out: {count}. To run them, tick {names} in the chat.": "跳过了 {count} 条用例。要运行它们，请在对话里勾选 {names}。"

# The page of `skillkit app`.
Assistant: 助手
Opening…: 正在打开……
The connection to this conversation is lost.: 与这次对话的连接已断开。
Start a new one: 开始新对话
This page needs its whole link, with the token.: 请使用带有令牌（token）的完整链接打开这个页面。
Too many conversations are open. Try again later.: 同时进行的对话太多了，请稍后再试。
The assistant can't answer now. Try again, or tell its owner.: 助手暂时无法回答。请再试一次，或者联系它的管理员。
This answer may be unfinished.: 这条回答可能不完整。
done: 已完成
declined: 已拒绝
failed: 失败
failed, but may have been done: 出错了，但可能已经执行
not run: 未运行
