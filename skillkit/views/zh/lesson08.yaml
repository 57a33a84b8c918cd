Domain: 领域
Skills: 技能
Router: 路由器
Keep a running total, and leave the loop as soon as the next skill would pass the limit.: 一边遍历一边累加，再加一个技能就会超限时，立即退出循环。
"With a limit of {limit} tokens, you kept skills that cost {cost}.": "上限是 {limit} 个 token，你保留的技能却要 {cost} 个。"
Keep the old words. Each word of a phrase matches alone, and so does stop for stopped.: 原有的词要保留。再从顾客的话里挑出最能说明故障的几个字，别用“我的”这类到处都有的词。
'"{question}" does not find request_repair yet.': '“{question}”还找不到 request_repair。'
'Too broad: request_repair now comes first for "{question}" too.': '太宽泛了：现在连“{question}”也把 request_repair 排在了第一位。'
Name it for its job, and call the parameter product_id. Describe both in the docstring.: 按用途给技能起名，把参数改名为 product_id，并在文档字符串里分别说明。
"The lint still says: {finding}": "lint 仍然提示：{finding}"
"A0045 weighs 85 grams, but the skill gives {got!r}.": "A0045 重 85 克，技能却返回了 {got!r}。"
'The lint finds nothing, but "{question}" does not find it. Use the words that people use.': 'lint 没有发现问题，但“{question}”找不到它。请使用用户会说的词。'
"With a limit of {limit} tokens, the first {count} skills fit, but you kept {kept}.": "上限是 {limit} 个 token 时，放得下前 {count} 个技能，而你保留的是 {kept}。"
My headphones stopped working.: 我的耳机不响了。
The speaker is faulty.: 音箱充不进电。
How heavy is A0045?: A0045 有多重？
