Loop over reply.tool_calls or [], and give each call's arguments to json.loads.: 遍历 reply.tool_calls or []，把每个调用的 arguments 交给 json.loads。
'One of them needs {"type": "function", "function": {"name": ...}}. The rest are words.': '其中一个要写成 {"type": "function", "function": {"name": ...}}，其余的都只是一个词。'
'Each function goes inside {"type": "function", "function": ...}, and so does a name.': '每个函数都要放进 {"type": "function", "function": ...} 里，指定的函数名也一样。'
Replace every "?".: 请把每个 "?" 都换掉。
In a chat, the model has to be free both to call and to answer.: 聊天时，模型既要能调用，也要能直接回答。
In the last round, one more call would leave the user with no answer.: 最后一轮如果还发起调用，用户就得不到回答了。
The search box needs a call, but the model picks the skill.: 搜索框必须有调用，但用哪个技能由模型决定。
For the form, name the skill in an object, as in the table above.: 表单这一项要用一个对象来指定技能，写法见上面的表格。
Return a dict with just the keys "tools" and "tool_choice".: 请返回一个只含 "tools" 和 "tool_choice" 两个键的字典。
'Each of the tools should be {"type": "function", "function": ...}, around a function.': 'tools 里的每一项都应当是 {"type": "function", "function": ...}，里面包着一个函数。'
"For function_call={before!r}, tool_choice is {got!r}, but it should be {after!r}.": "当 function_call={before!r} 时，tool_choice 是 {got!r}，应当是 {after!r}。"
The model picks from tools: 模型从 tools 里挑选
It fills in arguments: 模型填写 arguments
It replies with tool_calls: 模型回复 tool_calls
You parse each call, and run it: 你解析并执行每个调用
You return results, and it answers: 你回传结果，模型作答
