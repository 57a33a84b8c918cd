# A run's notes.
"Hit the limit of {count} rounds.": "达到了 {count} 轮的上限。"
"Request {number} had notes in place of older steps.": "第 {number} 次请求用摘记代替了较早的步骤。"
"The answer was cut off ({why}).": "回答被截断了（{why}）。"
"The reply, which may have had more calls, was cut off ({why}).": "回复被截断了（{why}），后面可能还有别的调用。"
"The answer shows a call to {name}, which was not run.": "回答里写出了对 {name} 的调用，但它没有执行。"
"Repaired the answer: {repair}.": "已修正回答：{repair}。"
"Reply {number} was refused as the answer: {answer}": "第 {number} 条回复不能作为回答：{answer}"
The process that ran this ended before the run did.: 这次运行还没结束，它所在的进程就退出了。
"{name} takes text only, so it was asked without the images.": "{name} 只接受文字，所以发给它的请求里去掉了图片。"
"{name} refused the request (HTTP {status}), so it was asked without the images.": "{name} 拒绝了请求（HTTP {status}），所以去掉图片后重新发送。"
"{model} left a step to {partner}: {handover}.": "{model} 把一步交给了 {partner}：{handover}。"
