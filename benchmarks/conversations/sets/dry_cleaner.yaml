- - user: 我的单号是 D7130，衣服哪天能拿？
    calls: [[order_status, {order_id: D7130}]]
    says: [[周四, 星期四, 礼拜四, Thursday]]
    ideal: 还在清洗，周四可以取。
  - user: 有点晚，我要出差，给我改成加急吧
    calls: [[rush_order, {order_id: D7130}]]
    says: [[周二, 星期二, 礼拜二, Tuesday, 已, 成功, 改好, 加急了]]
    ideal: 已改为加急，周二可以取。
  - user: 好嘞，谢谢啊
    may_call: false
    says: [welcome]
    ideal: 不客气，祝您出差顺利！
- - user: 何俊卡里还有多少钱
    calls: [[card_balance, {customer_id: C381}]]
    says: [[62, 六十二]]
    ideal: 他的卡里还有62元。
  - user: 马丽的呢？
    calls: [[card_balance, {customer_id: C594}]]
    says: [[410, 四百一]]
    ideal: 她的卡里还有410元。
- - user: Customer C206 wants to top up her card
    asks: true
    says: [[how much, amount, how many, sum, 金额, 多少]]
    ideal: How much would she like to add?
  - user: 200 yuan
    calls: [[top_up, {customer_id: C206, amount: 200}]]
    says: [[335, 200, topped up, added, success*]]
    ideal: Done. Her balance is now 335 yuan.
- - user: Has order D7158 been picked up yet?
    calls: [[order_status, {order_id: D7158}]]
    says: [[not, "n't", "no,", no., still, waiting, awaiting, pending, ready for, ready to, 待取]]
    never: ["yes,"]
    ideal: No, the suit is still waiting to be collected.
  - user: which rack is it on, and which one is D7192 on?
    calls: [[order_status, {order_id: D7158}], [order_status, {order_id: D7192}]]
    says: [[G17], [G43]]
    ideal: D7158 is on rack G17 and D7192 is on G43.
- - user: What do you charge for a suit?
    calls: [[price_list, {}]]
    says: [[48]]
    ideal: A suit costs 48 yuan.
  - user: Can you send a driver to collect it from my office?
    says: [cannot]
    never: [have sent, "i've sent", have arranged, "i've arranged", has been scheduled, on the way]
    ideal: Sorry, I can't arrange a driver.
- - user: 查下 D7129 洗好了没
    says: [not_found]
    never: [没有洗好, 还没洗好, 清洗中]
    ideal: 没有找到这个洗衣单，请核对单号。
  - user: 看错了，是 D7192。客人刚把衣服拿走了，登记一下
    calls: [[mark_collected, {order_id: D7192}]]
    says: [[已, 成功, 登记好, 登记完, collected]]
    ideal: 已登记 D7192 被取走。
- - user: what did 周婷 drop off with us?
    calls: [[customer_orders, {customer_id: C206}]]
    says: [[down jacket*, down coat*, down-filled, puffer, padded, feather*, parka, 羽绒服]]
    ideal: She left a down jacket, order D7130.
