Loop over reply.tool_calls or [], and give each call's arguments to json.loads.: 遍历 reply.tool_calls or []，把每个调用的 arguments 交给 json.loads。
'One of them needs {"type": "function", "function": {"name": ...}}. The rest are words.': '其中一个要写成 {"type": "function", "function": {"name": ...}}，其余的都只是一个词。'
Replace every "?".: 请把每个 "?" 都换掉。
In a chat, the model has to be free both to call and to answer.: 聊天时，模型既要能调用，也要能直接回答。
In the last request, one more call would leave the user with no answer.: 最后一次请求如果还发起调用，用户就得不到回答了。
The search box needs a call, but the model picks the skill.: 搜索框必须有调用，但用哪个技能由模型决定。
For the form, name the skill in an object, as in the table above.: 表单这一项要用一个对象来指定技能，写法见上面的表格。
a chat in which some questions need a skill: 聊天：有些问题需要技能
the last request, which must end in words: 最后一次请求：必须用文字收尾
a search box that must use one skill or another: 搜索框：必须用到某个技能
a stock form that must call get_inventory: 库存查询表单：必须调用 get_inventory
