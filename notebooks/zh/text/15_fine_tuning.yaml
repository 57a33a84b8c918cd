Clean room 340 and show me the bill for room 512: 1302太脏了，找人收拾一下
(This model does not show what it read.): （这个模型不公开它读到的内容。）
"It wrote:": 它写出的：
"Tokens read: {first.tokens('prompt')}. Tokens written: {first.tokens('completion')}.": "读了 {first.tokens('prompt')} 个 token，写了 {first.tokens('completion')} 个。"
What does 508 owe?: 508房的账单是多少？
Question: 问题
To write: 应写出
The loss in our training: 我们训练时的损失
Step: 步数
Loss: 损失
the file that our model was trained on: 我们的模型就是用这个文件训练的
with no help: 不靠任何帮手
Small, before: 小模型，训练前
Small, after: 小模型，训练后
Built-in: 内置模型
Questions right, of 16: 16 个问题中答对的个数
"The tuned model against {name}: {change}": "微调后的模型对比「{name}」：{change}"
Expected: 期望
It wrote: 它写出的
Confidence: 置信度
Please cancel my booking.: 请帮我取消预订。
Room 312 would like its bill.: 312房想看一下账单。
Will it rain tomorrow?: 明天会下雨吗？
cancel_booking booking_id="BK2041": ""
cancel_booking booking_id=null: ""
get_bill room=312: ""
