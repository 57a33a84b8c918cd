- - user: GL8 租一天多少钱
    calls: [[get_car, {car_id: V34}]]
    says: [[460]]
    ideal: 每天是460元。
  - user: 卡罗拉呢？
    calls: [[get_car, {car_id: V21}]]
    says: [[180]]
    ideal: 每天是180元。
  - user: 就这辆吧，给客户赵敏订4天
    calls: [[create_order, {customer_id: K640, car_id: V21, days: 4}]]
    says: [[R7102, 720, 成功, 已为, 已经, 订好]]
    ideal: 订好了，订单号 R7102，共720元。
- - user: 订单 R7045 取消了没有？
    calls: [[get_order, {order_id: R7045}]]
    says: [[待取车, 没, 未, not, pickup]]
    ideal: 还没有，目前是待取车。
  - user: 那取消掉吧
    calls: [[cancel_order, {order_id: R7045}]]
    says: [[取消, cancelled, canceled]]
    ideal: 已经帮您取消了。
- - user: Hi there!
    may_call: false
    says: [greeting]
    ideal: Hello! How can I help?
  - user: I'd like to extend order R7012
    asks: true
    says: [[days, how long, 几天]]
    ideal: By how many days?
  - user: 2 more days
    calls: [[extend_order, {order_id: R7012, extra_days: 2}]]
    says: [[extended, 900, 5]]
    ideal: Extended to 5 days, 900 yuan in all.
- - user: What's the daily rate for V58, and how many seats does V34 have?
    calls: [[get_car, {car_id: V58}], [get_car, {car_id: V34}]]
    says: [[390], [7, seven, 7-seater]]
    ideal: V58 is 390 yuan a day, and V34 has 7 seats.
  - user: where do I pick up the first one?
    calls: [[get_car, {car_id: V58}]]
    says: [[airport, 机场]]
    ideal: At the airport branch.
- - user: Can you pull up order R9981?
    says: [not_found]
    ideal: I couldn't find that order.
  - user: Hm. The customer is 陈静, how much is her order?
    calls: [[list_orders, {customer_id: K527}]]
    says: [[920]]
    ideal: It comes to 920 yuan.
- - user: 王磊那单租了几天，一共多少钱？
    calls: [[list_orders, {customer_id: K318}]]
    says: [[3, 三], [540]]
    ideal: 他租了3天，一共540元。
  - user: 帮他查下有没有交通违章
    says: [cannot]
    never: [他没有交通违章, 王磊没有交通违章, 没有违章记录]
    ideal: 抱歉，我无法查询违章。
