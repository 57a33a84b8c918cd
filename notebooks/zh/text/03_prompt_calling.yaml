? |
  You can call this function:
  get_inventory(product_id): how many units of a product are in stock.
: |
  你可以调用这个函数：
  get_inventory(product_id)：查询一件商品的库存数量。
How many units of A0045 are in stock?: A0045 还有多少库存？
? |
  To call it, reply with only this JSON:
  {"function_name": "...", "parameters": {"...": "..."}}
: |
  调用时，只回复下面这样的 JSON：
  {"function_name": "...", "parameters": {"...": "..."}}
The result is {result}. Now answer my question in one sentence.: 结果是 {result}。现在请用一句话回答我的问题。
"The parser crashed: {error}": 解析器崩溃了：{error}
Prompt: 提示词
The offer and the form: 有哪些函数，用什么格式
Reply: 回复
Any text at all: 可能是任何文字
Parser: 解析器
Text in, calls out: 从文字里找出调用
Function: 函数
Its result goes back as text: 结果以文字形式发回
Good morning!: 早上好！
How many units of A0045 and of B0012 are in stock?: A0045 和 B0012 各有多少库存？
'{"function_name": "get_inventory", "parameters": {"product_id": "A0045"}}': ""
bare: 只有调用
fenced: 带代码块
chatty: 夹着闲话
'Sure! Let me check.\n{one}': '好的，我来查一下。\n{one}'
two calls: 两个调用
no call: 没有调用
Good morning! How can I help?: 早上好！有什么可以帮您？
Calls found in: 找到的调用数
an example: 举例
"For example, a call looks like this: {one}": 例如，调用的格式是这样的：{one}
a thought: 思考
<think>Maybe {one}? No.</think>Which product do you mean?: <think>要不要 {one}？不对。</think>您问的是哪件商品？
single quotes: 单引号
cut off: 被截断
Calls: 调用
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
First reply: 第一条回复
'You can call these functions: {names}\n{form}': '你可以调用这些函数：{names}\n{form}'
"You can call these functions:": 你可以调用这些函数：
