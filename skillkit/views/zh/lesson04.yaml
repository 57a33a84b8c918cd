Loop over reply.tool_calls or [], and give each call's arguments to json.loads.: 遍历 reply.tool_calls or []，把每个调用的 arguments 交给 json.loads。
'One of them needs {"type": "function", "function": {"name": ...}}. The rest are words.': '其中一个要写成 {"type": "function", "function": {"name": ...}}，其余的都只是一个词。'
'Each function goes inside {"type": "function", "function": ...}, and so does a name.': '每个函数都要放进 {"type": "function", "function": ...} 里，指定的函数名也一样。'
A reply in words has tool_calls=None. For that, return an empty list.: 纯文字回复的 tool_calls 是 None，这时应返回空列表。
Replace every "?".: 请把每个 "?" 都换掉。
In a chat, the model has to be free both to call and to answer.: 聊天时，模型既要能调用，也要能直接回答。
In the last round, one more call would leave the user with no answer.: 最后一轮如果还发起调用，用户就得不到回答了。
The search box needs a call, but the model picks the skill.: 搜索框必须有调用，但用哪个技能由模型决定。
For the form, name the skill in an object, as in the table above.: 表单这一项要用一个对象来指定技能，写法见上面的表格。
It gives {got}, but it should give {right}.: 它返回了 {got}，正确结果是 {right}。
Return a dict with just the keys "tools" and "tool_choice".: 请返回一个只含 "tools" 和 "tool_choice" 两个键的字典。
'A tool is more than a function: it has a wrapper around it.': tools 里的每一项不只是函数本身，外面还要包一层。
For function_call={before!r}, tool_choice should be {after!r}.: 当 function_call={before!r} 时，tool_choice 应为 {after!r}。
1. Register: 1. 注册
Describe the skills in tools: 在 tools 里描述技能
2. Request: 2. 请求
Send them with the messages: 连同消息一起发送
3. Parse: 3. 解析
Read tool_calls, and run them: 读取并执行 tool_calls
4. Return: 4. 回传
Send the results back: 把结果发回去
