Chat: 对话
Mode: 模式
Model name: 模型名称
Instructions: 系统指令
"Optional, such as: Answer in one sentence.": 可不填，例如：请用一句中文回答。
"Skipped {name}: {reason}": "已跳过 {name}：{reason}"
Skills: 技能
Type here, and press Enter: 在这里输入，按回车发送
Stop: 停止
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
Until it is mended, its last working skills stay in use.: 修好之前，继续使用它上一次正常加载的技能。
"Advice on the definitions ({count})": "对技能定义的建议（{count} 条）"
