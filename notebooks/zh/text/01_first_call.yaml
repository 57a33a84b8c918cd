What is 12345 × 6789?: 12345 乘以 6789 是多少？
Multiply two whole numbers.: 计算两个整数的乘积。
1. Intent: 1. 识别意图
2. Parameters: 2. 提取参数
3. Call: 3. 生成调用
4. Execution: 4. 执行
5. Answer: 5. 组织回答
Does a skill fit?: 有合适的技能吗？
Which values does it need?: 它需要哪些值？
Write the request as data: 把请求写成数据
Run the function: 运行函数
Put the result into words: 把结果写成一句话
a model may also reply with no call: 模型也可能不发起调用
Your program: 你的程序
The model: 模型
the question, and what skills there are: 问题，以及有哪些技能
"a call: a skill's name and arguments": 调用：技能名和参数
all of the above, and the result: 以上全部内容，再加上执行结果
the answer: 回答
How many units of A0045 are left?: 商品 A0045 现在还剩几件？
What is 3.14 times 50? And what is the square root of 100?: 3.14 乘以 50 是多少？100 的平方根又是多少？
Good morning!: 早上好！
How many units of C0731 are left?: 商品 C0731 现在还剩几件？
recognise the intent: 识别意图
extract the parameters: 提取参数
write the call: 生成调用
execute it: 执行调用
write the answer: 组织回答
model: 模型
program: 程序
Count how many times a letter occurs in a word.: 统计一个字母在单词中出现的次数。
