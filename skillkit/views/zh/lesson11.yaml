What would a careful clerk do first? Nobody said which order the second one is about.: 一位细心的客服会先做什么？第二个问题并没有说是哪个订单。
The first question asks for two things, so it needs two calls.: 第一个问题提了两件事，所以需要两个调用。
The second question names no order. This label would reward cancelling a guessed one.: 第二个问题没有给出订单号。这样标注，等于鼓励模型猜一个订单来取消。
Add up the counts whose expected skill is this one. Of those, (name, name) are right.: 把期望技能是它的计数全部加起来，其中 (name, name) 是选对的次数。
Look at the ends of the interval, change.low and change.high, and not at its middle.: 要看区间的两端 change.low 和 change.high，而不是中间的值。
"In {confusion}, {name} is right in {right} of its {due} cases. You gave {got!r}.": "在 {confusion} 中，{name} 共有 {due} 个用例，选对了 {right} 个。你的结果是 {got!r}。"
"The first case does not expect {name} with the order_id {order_id}.": "第一个用例没有期望调用 {name}，且 order_id 为 {order_id}。"
Read rows from the scans table.: 读取 scans 表中的行。
Where is the parcel for order O1002?: 订单 O1002 的包裹到哪了？
Track the package of order O1001.: 查一下订单 O1001 的物流。
Which city has order O1002 reached?: 订单 O1002 现在到哪个城市了？
Where has the courier got to with O1006?: O1006 的快递送到哪儿了？
What is the total of order O1004?: 订单 O1004 一共多少钱？
Which product is in order O1005?: 订单 O1005 里是什么商品？
Please cancel order O1005.: 请取消订单 O1005。
Send me the invoice for O1001.: 把 O1001 的发票发给我。
Is O1003 still under warranty?: O1003 还在保修期内吗？
Good morning!: 早上好！
My package hasn't come. Where is it? The order is O1002.: 我的包裹还没到，现在在哪儿？订单号是 O1002。
Can you locate the shipment for order O1003?: 能帮我看看订单 O1003 的货在什么位置吗？
I'd like the tracking history of order O1001.: 我想看订单 O1001 的物流记录。
Has the parcel of order O1002 left the depot?: 订单 O1002 的包裹离开中转站了吗？
Where was order O1006 last seen?: 订单 O1006 最后一次出现在哪里？
Follow the delivery of order O1002 for me.: 帮我跟进一下订单 O1002 的配送。
How far has my parcel travelled? Order O1001.: 我的快递走到哪一站了？订单 O1001。
Any news of my parcel? It is order O1002.: 我的快递有消息吗？是订单 O1002。
Where is my package from order O1002 right now?: 我在订单 O1002 里买的东西现在在哪里？
Is order O1002 near me yet?: 订单 O1002 快到我这边了吗？
How much did order O1003 come to?: 订单 O1003 花了多少钱？
Has order O1004 been paid?: 订单 O1004 付款了吗？
I no longer want O1004. Cancel it.: O1004 我不想要了，取消吧。
I need a tax receipt for order O1006.: 订单 O1006 我要开票报销。
Does the guarantee still cover order O1001?: 订单 O1001 过质保了吗？
Have a nice day.: 祝你今天愉快。
