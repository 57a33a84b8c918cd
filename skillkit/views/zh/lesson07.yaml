Loop over the ids, not over the results. results.get(id, ...) supplies an error for a missing one, and json.dumps makes text of either.: 遍历 ids，而不是 results。缺少的结果可以用 results.get(id, ...) 补上一条错误，再统一用 json.dumps 转成文本。
"The calls are {ids}, and results came for {came}. Each call needs one message, in the calls' order, but yours answer {answered}.": "调用是 {ids}，有结果的是 {came}。每个调用都要按调用的顺序得到一条消息，而你的消息回应的是 {answered}。"
'A result''s message has the role "tool".': '结果消息的 role 应该是 "tool"。'
"The content must be text, not {got!r}.": "content 必须是文本，不能是 {got!r}。"
"The result of {id} is {right} in JSON, but its message says {got}.": "{id} 的结果写成 JSON 是 {right}，它的消息里却是 {got}。"
Keep a dict from each index to its call. Only a call's first fragment has the id and the name, and += joins the pieces of its arguments.: 用一个字典记录每个 index 对应的调用。只有第一个片段带 id 和 name；参数的各个片段用 += 拼起来。
"Three fragments of one call should give {right}, but they give {got}.": "同一个调用的三个片段应该拼成 {right}，实际得到的是 {got}。"
'For the missing result, the message says {got} and not {{"error": "..."}}.': '缺少结果的那个调用，消息内容是 {got}，而不是 {{"error": "..."}}。'
"The content {got} is not JSON.": "content 的值 {got} 不是 JSON。"
"The mixed fragments of two calls should give {right}, but they give {got}.": "两个调用的片段交错到达时，应该拼成 {right}，实际得到的是 {got}。"
