How many units of A0045 and of B0012 are in stock?: 商品 A0045 和 B0012 现在各还剩几件？
1. Intent: 1. 识别意图
2. Parameters: 2. 提取参数
3. Call: 3. 生成调用
4. Execution: 4. 执行
5. Answer: 5. 组织回答
The model picks from tools: 模型从 tools 里挑选
It fills in arguments: 模型填写 arguments
It replies with tool_calls: 模型回复 tool_calls
You parse each call, and run it: 你解析并执行每个调用
You return results, and it answers: 你回传结果，模型作答
lesson 6 does this properly: 第 6 课会认真处理错误
"Error: {error}": 错误：{error}
Good morning!: 早上好！
How many units of A0045 are in stock?: A0045 还有多少库存？
How many of B0012 are left?: B0012 还剩多少？
Is A0046 sold out?: A0046 卖完了吗？
What is the square root of 144?: 144 的平方根是多少？
Take 15 away from 100.: 从 100 里减去 15。
Check the stock of A0045 and C0731.: 查一下 A0045 和 C0731 的库存。
How many of C0731 are left, and what is 91 divided by 7?: C0731 还剩几件？另外，91 除以 7 是多少？
Thanks, that is all for today.: 谢谢，今天就到这里。
How many are in stock?: 还有多少库存？
no product is named, so the model should ask: 没说是哪件商品，模型应当追问
Question: 问题
Prompt mode: 提示词模式
Native mode: 原生模式
Mode: 模式
Right, of 8: 答对（共 8 个）
Score: 得分
Tokens read in a request: 每次请求读入的 token
a chat in which some questions need a skill: 聊天：有些问题需要技能
the last request, which must end in words: 最后一次请求：必须用文字收尾
a search box that must use one skill or another: 搜索框：必须用到某个技能
a stock form that must call get_inventory: 库存查询表单：必须调用 get_inventory
