Find the order: 查找订单
Check eligibility: 检查退货资格
Create the return: 创建退货单
Notify the warehouse: 通知仓库
Create a return for order O1001. The reason is a broken hinge.: 我的订单 O1001 要退货，原因是转轴断了。
Call {needs[name]} first.: 请先调用 {needs[name]}。
broken: 坏了
I have to check O1003 first.: 我得先检查一下 O1003。
Return O1003.: O1003 要退货。
returns: 退货流程
return: 退货
Please finish the return.: 请把退货办完。
Which order?: 请问是哪个订单？
Of course.: 好的。
I want to return something.: 我想退货。
Never mind. What does A0045 cost?: 算了。A0045 多少钱？
Compare products D0100 and D0200, and recommend the lighter one.: 商品 D0100 和 D0200，哪个更轻？
I have ordered one.: 已经订了一根。
Order one B0012 for C003.: 给 C003 订一根 B0012。
List this month's sales.: 列出本月的销售记录。
There were 2000 sales, and the last was for 59 yuan.: 一共有 2000 笔销售，最后一笔是 59 元。
How many sales were there, and how big was the last?: 一共有多少笔销售？最后一笔是多少钱？
Take D0300.: 选 D0300。
Find me a gift that plays music, for under 300 yuan.: 帮我挑一件能放音乐的礼物，不要超过 300 元。
(a call): （一个调用）
buying: 购物流程
buy: 购买
purchase: 下单
