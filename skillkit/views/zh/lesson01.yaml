A model can only read text and write text. Which step needs more than that?: 模型只会读文字、写文字。哪一步光靠读写是做不到的？
'Write "model" or "program" for "{step}".': '请为 "{step}" 填上 "模型" 或 "程序"。'
recognise the intent: 识别意图
extract the parameters: 提取参数
write the call: 生成调用
execute it: 执行调用
write the answer: 组织回答
model: 模型
program: 程序
The model runs no code. It wrote a request, and your program ran the function.: 模型不会运行代码。它只写出了调用请求，运行函数的是你的程序。
'"{step}" is a matter of reading and writing text. Look at who did it above.': '"{step}" 只需要读写文字。回头看看上面这一步是谁做的。'
Put a docstring under the def line. Strings have the methods lower() and count().: 在 def 的下一行写上文档字符串。字符串有 lower() 和 count() 两个方法可用。
Keep the line @skill above the function.: 请保留函数上方的 @skill。
It counts correctly, but the model never sees your code. Say what it does in a docstring.: 数对了，但模型看不到你的代码。请用文档字符串说明它的用途。
The model: 模型
