role: 角色
content: 内容
A tuple inside the list of steps is one step, whose parts go in any order. keywords is a list of the words that start the plan.: 步骤列表里的一个元组算作一步，其中各项的顺序不限。keywords 是一个列表，列出能启动计划的词。
"The plan needs each of these once: {names}.": "计划里这几个技能各需出现一次：{names}。"
"The model is first offered {first}. Offer both look-ups together, and then the order.": "模型第一步拿到的是 {first}。请先同时提供两个查询技能，再提供下单技能。"
'Return a dict. len(sales) counts, sum(sale["yuan"] for sale in sales) adds up, and max() takes a key.': '返回一个字典。len(sales) 用来计数，sum(sale["yuan"] for sale in sales) 用来求和，max() 可以接收 key 参数。'
"That is {count:,} characters. Keep it under 300.": "摘要有 {count:,} 个字符，请控制在 300 以内。"
Start from messages[1:][-count:]. While its first message has the role tool, drop that one. Then put messages[0] in front.: 从 messages[1:][-count:] 开始。只要第一条消息的角色是 tool，就把它去掉。最后把 messages[0] 放到最前面。
The goal is lost. Always keep the first message.: 目标丢了。请始终保留第一条消息。
"With count={count} the roles are {roles}: a result has lost its call.": "count={count} 时，各条消息的角色是 {roles}：有一个结果找不到对应的调用。"
"With count={count}, keep the goal and the last {right} messages. You kept {roles}.": "count={count} 时，应保留目标和最后 {right} 条消息，而你保留的是 {roles}。"
'"{question}" does not start the plan.': "“{question}”没有启动计划。"
'"{question}" starts the plan too, though it says neither "buy" nor "purchase".': "“{question}”里既没有“购买”也没有“下单”，却也启动了计划。"
"There are {count} sales, but the model is told {told}": "共有 {count} 笔销售，模型看到的却是 {told}"
"The total is {total}, but the model is told {told}": "总额是 {total}，模型看到的却是 {told}"
"The largest sale is {id}, for {yuan} yuan, but the model is told {told}": "最大的一笔是 {id}，{yuan} 元，模型看到的却是 {told}"
buy: 购买
purchase: 下单
I want to buy A0045.: 我要购买 A0045。
Purchase one B0012.: 下单一根 B0012。
What does A0045 cost?: A0045 多少钱？
Compare the prices.: 比较一下价格。
