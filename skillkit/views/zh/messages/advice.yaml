# What to do about a server's refusal.
The account is out of credit. Top it up, or use another model.: 账户余额不足。请充值，或者换一个模型。
That is a rate limit. Wait a little, then try again.: 请求太频繁，被限流了。请稍等片刻再试。
"The key was refused. Check {key} or {other} (`skillkit doctor` shows the one in use).": "密钥被拒绝。请检查 {key} 或 {other}（`skillkit doctor` 会显示正在使用哪一个）。"
"The key was refused. Check {key} (`skillkit doctor` shows the one in use).": "密钥被拒绝。请检查 {key}（`skillkit doctor` 会显示正在使用哪一个）。"
The request is too long for the model's context. Shorten the history, or offer fewer skills.: 请求超出了模型的上下文长度。请缩短历史，或者少提供一些技能。
The model or its server has no tool support of this kind. Use mode="prompt".: 这个模型或它的服务器不支持这种工具调用。请改用 mode="prompt"。
"Check the base URL: it usually ends in /v1.": 请检查 base URL：它通常以 /v1 结尾。
The fault is on the server's side. Try again later.: 问题出在服务器一方，请稍后再试。
