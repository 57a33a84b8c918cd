A model can only read text and write text. Which step needs more than that?: 模型只会读文字、写文字。哪一步光靠读写是做不到的？
'Write "model" or "program" for "{step}".': '请为 "{step}" 填上 "model" 或 "program"。'
The model runs no code. It wrote a request, and your program ran the function.: 模型不会运行代码。它只写出了调用请求，运行函数的是你的程序。
'"{step}" is a matter of reading and writing text. Look at who did it above.': '"{step}" 只需要读写文字。回头看看上面这一步是谁做的。'
Put a docstring under the def line. Strings have the methods lower() and count().: 在 def 的下一行写上文档字符串。字符串有 lower() 和 count() 两个方法可用。
Keep the line @skill above the function.: 请保留函数上方的 @skill。
It counts correctly, but the model never sees your code. Say what it does in a docstring.: 数对了，但模型看不到你的代码。请用文档字符串说明它的用途。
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
Your program: 你的程序
The model: 模型
the question, and what skills there are: 问题，以及有哪些技能
"a call: a skill's name and arguments": 调用：技能名和参数
all of the above, and the result: 以上全部内容，再加上执行结果
the answer: 回答
