Where is the parcel for order O1002?: 订单 O1002 的包裹到哪了？
1. Cases: 1. 用例
Questions with known calls: 已知正确调用的问题
2. Measure: 2. 测量
How often, and where?: 错多少，错在哪？
3. Trace: 3. 追踪
What did the model see?: 模型看到了什么？
4. Fix: 4. 修改
Change one thing: 只改一处
5. Test: 5. 检验
Once, on new cases: 用新用例，只测一次
Question: 问题
Expected: 期望
Got: 实际
The same?: 是否一致
Skill: 技能
Description: 描述
"Track a parcel: show where the package of an order is now, and each place it has reached.": 查询快递物流：查看订单的包裹现在在哪里，以及它到过的每个地方。
Cancel O1004 and send me the invoice for O1001.: 取消 O1004，再把 O1001 的发票发给我。
Cancel my order.: 取消我的订单。
