Domain: 领域
Skills: 技能
50 skills: 50 个技能
Everything the shop can do: 商店能做的所有事
Router: 路由器
Quick and rough: 快速粗选
8 skills: 8 个技能
All that the request holds: 请求里只带这些
Chooses one and writes the call: 选定一个，写出调用
Cases whose skill is kept, of 24: 所需技能被保留的用例数（共 24 个）
Skills that the router keeps (k): 路由器保留的技能数（k）
With keywords: 有关键词
Without keywords: 无关键词
Tokens per question: 每个问题的 token 数
Skills in the shop: 商店里的技能数
Right skill chosen, of 8 questions: 选对技能的比例（共 8 个问题）
All offered: 全部提供
Routed: 经过路由
Keep a running total, and leave the loop as soon as the next skill would pass the limit.: 一边遍历一边累加，再加一个技能就会超限时，立即退出循环。
"With a limit of {limit} tokens, you kept skills that cost {cost}.": "上限是 {limit} 个 token，你保留的技能却要 {cost} 个。"
Keep the old words. Each word of a phrase matches alone, and so does stop for stopped.: 原有的词要保留。短语里的每个单词都会单独参与匹配，而且 stopped 也会匹配 stop。
'"{question}" does not find request_repair yet.': '“{question}”还找不到 request_repair。'
'Too broad: request_repair now comes first for "{question}" too.': '太宽泛了：现在连“{question}”也把 request_repair 排在了第一位。'
Name it for its job, and call the parameter product_id. Describe both in the docstring.: 按用途给技能起名，把参数改名为 product_id，并在文档字符串里分别说明。
"The lint still says: {finding}": "lint 仍然提示：{finding}"
"A0045 weighs 85 grams, but the skill gives {got!r}.": "A0045 重 85 克，技能却返回了 {got!r}。"
'The lint finds nothing, but "{question}" does not find it. Use the words that people use.': 'lint 没有发现问题，但“{question}”找不到它。请使用用户会说的词。'
"With a limit of {limit} tokens, the first {count} skills fit, but you kept {kept}.": "上限是 {limit} 个 token 时，放得下前 {count} 个技能，而你保留的是 {kept}。"
