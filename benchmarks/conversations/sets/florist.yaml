- - user: Hi, good morning
    may_call: false
    says: [greeting]
    ideal: Good morning! How can I help?
  - user: how much are the sunflowers?
    calls: [[list_bouquets, {}]]
    says: [[29]]
    ideal: A bouquet of sunflowers is $29.
  - user: And what time do you close on Sunday?
    calls: [[shop_hours, {}]]
    says: [["15:00", "3:00", 3 pm, 3pm, 3 p.m, three]]
    ideal: We close at 3 pm on Sunday.
- - user: Hannah Okafor 订的花哪天送？
    calls: [[orders_of, {customer_id: K23}]]
    says: [[周五, 星期五, 礼拜五, Friday]]
    ideal: 她订的玫瑰周五送，单号 FL402。
  - user: 她想在贺卡上写句话
    asks: true
    says: [[什么, 内容, 哪句, 写的话, 留言, 祝福, 文字, 信息, 啥, 句话, what, message]]
    ideal: 请问贺卡上要写什么？
  - user: 就写“妈妈生日快乐”
    calls: [[set_card_message, {order_id: FL402, message: 妈妈生日快乐}]]
    says: [[已, 成功, 写好, 写上, 设置好, 妈妈生日快乐, saved]]
    ideal: 已在贺卡上写好“妈妈生日快乐”。
- - user: Did FL465 get cancelled? I can't remember if my colleague did it
    calls: [[track_order, {order_id: FL465}]]
    says: [[not, "n't", "no,", no., still, preparing, being prepared, in preparation, active]]
    never: ["yes,"]
    ideal: No, it is still being prepared for Wednesday.
  - user: Ok please cancel it then, we're out of lilies
    calls: [[cancel_order, {order_id: FL465}]]
    says: [[cancelled, canceled, refunded, 47]]
    ideal: FL465 is cancelled, and $47 is refunded.
- - user: 玫瑰和郁金香各还有几束
    calls: [[list_bouquets, {}]]
    says: [[12, 十二], [7, 七束]]
    ideal: 玫瑰还有12束，郁金香还有7束。
  - user: 郁金香刚到了20束，加到库存里
    calls: [[restock, {bouquet: tulips, count: 20}]]
    says: [[27, 二十七, 已, 成功, 加好, 添加了, 增加了, added]]
    ideal: 已加入20束，郁金香现在有27束。
- - user: What did Luis Ferreira order from us?
    calls: [[orders_of, {customer_id: K57}]]
    says: [[tulip*]]
    ideal: He ordered tulips, which were delivered on Monday.
  - user: can you email him a receipt for that
    says: [cannot]
    never: [has been sent, has been emailed, have sent, "i've sent", have emailed, "i've emailed"]
    ideal: Sorry, I can't send emails.
- - user: 帮我看看订单 FL473 送到了没
    says: [not_found]
    never: [还没有送, 还没送, 尚未送, 已送达, 已经送达]
    ideal: 没有找到这个订单，请核对单号。
  - user: 哦打错了，FL437
    calls: [[track_order, {order_id: FL437}]]
    says: [[已, 送到了, 送达了, 送达, delivered]]
    never: [未送, 没送, 没有送]
    ideal: FL437 已在周一送达。
