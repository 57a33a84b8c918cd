1. Cases: 1. 用例
Questions with known calls: 已知正确调用的问题
2. Measure: 2. 测量
How often, and where?: 错多少，错在哪？
3. Trace: 3. 追踪
What did the model see?: 模型看到了什么？
Change one thing: 只改一处
5. Compare: 5. 对比
On fresh cases too: 也要用新用例
The same?: 是否一致
What would a careful clerk do first? Nobody said which order the second one is about.: 一位细心的客服会先做什么？第二个问题并没有说是哪个订单。
The first question asks for two things, so it needs two calls.: 第一个问题提了两件事，所以需要两个调用。
The second question names no order. This label would reward cancelling a guessed one.: 第二个问题没有给出订单号。这样标注，等于鼓励模型猜一个订单来取消。
Add up the counts whose expected skill is this one. Of those, (name, name) are right.: 把期望技能是它的计数全部加起来，其中 (name, name) 是选对的次数。
Look at the ends of the interval, change.low and change.high, and not at its middle.: 要看区间的两端 change.low 和 change.high，而不是中间的值。
4. Fix: 4. 修改
"In {confusion}, {name} is right in {right} of its {due} cases. You gave {got!r}.": "在 {confusion} 中，{name} 共有 {due} 个用例，选对了 {right} 个。你的结果是 {got!r}。"
"The first case does not expect {name} with the order_id {order_id}.": "第一个用例没有期望调用 {name}，且 order_id 为 {order_id}。"
