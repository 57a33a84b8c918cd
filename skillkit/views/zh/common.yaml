# Labels of the shared views, widgets and exercises. Each lesson has a file of its own.
"… ({count:,} more characters)": "……（还有 {count:,} 个字符）"
"… (the rest is in run.rounds)": "……（其余内容见 run.rounds）"
"… {count} as in the request before": "……前 {count} 项与上一次请求相同"
"{count:,} more steps are in run.rounds.": "另有 {count:,} 步，见 run.rounds。"
Question: 问题
Answer: 回答
Note: 备注
Status: 状态
Call: 调用
Repaired: 已修正
Retried: 已重试
Approved: 已批准
Declined: 已拒绝
An image from a skill: 技能返回的图片
Error: 错误
Result: 结果
Thinking: 思考
Model: 模型
Show more: 展开
recorded: 录制回放
scripted: 脚本预设
live: 实时生成
"{count} attempts": "共尝试 {count} 次"
Still running.: 仍在运行。
Stopped at the limit of rounds.: 已达到轮数上限。
"Paused: {names} waits for approval.": "已暂停：{names} 等待批准。"
"Proposed only: nothing was executed.": 只提出了调用，没有执行。
Handed over to a person.: 已转交人工处理。
Stopped before the end.: 已中途停止。
Failed before the end. The steps above did happen.: 运行中途失败，但上面的步骤确实已经发生。
"{mode} mode": "{mode} 模式"
1 request: 1 次请求
"{count} requests": "{count} 次请求"
"{count:,} tokens": "{count:,} 个 token"
"Request {number} and its reply": "第 {number} 次请求及其回复"
"Request {number}": "第 {number} 次请求"
"{seconds:.2f} s in all": "共 {seconds:.2f} s"
The numbers: 查看数据
Working…: 处理中……
"Interactive: run this cell in Jupyter to use it.": 这是交互组件：在 Jupyter 中运行此单元格即可使用。
Correct: 正确
Not yet: 还不对
Well done.: 做得好。
Hint: 提示
Solution: 参考答案
"Checking your code raised {error}": "检查你的代码时抛出了 {error}"
Ask: 提问
Type a question first.: 请先输入问题。
Stop: 停止
Stopping…: 正在停止……
If it goes on, press Stop again.: 如果仍未停止，请再按一次“停止”。
The kernel has restarted. Run this cell again.: 内核已重启，请重新运行此单元格。

# The check that stopped a call. Its English name stays, since that is the value of `call.check`.
"[read]": 解析 [read]
"[name]": 名称 [name]
"[permission]": 权限 [permission]
"[quoted]": 照抄 [quoted]
"[plan]": 计划 [plan]
"[arguments]": 参数 [arguments]
"[order]": 顺序 [order]
"[repeat]": 重复 [repeat]
"[rule]": 规则 [rule]
"[invented]": 编造 [invented]
"[unasked]": 未经要求 [unasked]
"[approval]": 批准 [approval]
"[execution]": 执行 [execution]
"[timeout]": 超时 [timeout]
"[unavailable]": 不可用 [unavailable]
"[outcome unknown]": 结果未知 [outcome unknown]
"[result]": 返回值 [result]
