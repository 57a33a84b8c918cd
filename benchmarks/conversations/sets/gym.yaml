- - user: what plan is Priya Nair on?
    calls: [[get_member, {member_id: M204}]]
    says: [[gold]]
    ideal: She is on the Gold plan.
  - user: and Tom Becker?
    calls: [[get_member, {member_id: M317}]]
    says: [[basic]]
    ideal: Tom is on Basic.
  - user: Has he been booked into yoga yet?
    calls: [[list_bookings, {member_id: M317}]]
    says: [negative]
    ideal: No, he only has Boxing.
  - user: ok put him in
    calls: [[book_class, {member_id: M317, class_id: C71}]]
    says: [[booked, B561, added, signed, enrolled, confirmed]]
    ideal: Tom is booked into Yoga.
- - user: gold 和 student 套餐每个月各多少钱？
    calls: [[get_plan_price, {plan: gold}], [get_plan_price, {plan: student}]]
    says: [[64], [19]]
    ideal: Gold 每月64美元，Student 每月19美元。
  - user: basic 呢
    calls: [[get_plan_price, {plan: basic}]]
    says: [[29]]
    ideal: 每月 29 美元。
  - user: 好的，谢谢啦
    may_call: false
    says: [welcome]
    ideal: 不客气！
- - user: 会员 M452 要出差，帮她把卡停一下
    asks: true
    says: [[几周, 多久, 多少周, 多长, 周数, 几个星期, 时长, weeks, how long]]
    ideal: 要停几周？
  - user: 三周
    calls: [[freeze_membership, {member_id: M452, weeks: 3}]]
    says: [[3, 三, three]]
    ideal: 已暂停三周。
- - user: Who teaches spinning, and is there still room?
    calls: [[list_classes, {}]]
    says: [[Diego], [9, nine, "yes", still room, still spots]]
    ideal: Diego does, and 9 spots are left.
  - user: Please cancel booking B560, he can't make it
    calls: [[cancel_booking, {booking_id: B560}]]
    says: [[cancelled, canceled]]
    ideal: B560 is cancelled.
- - user: 查一下会员 M999 来过几次
    says: [not_found]
    ideal: 没有找到会员 M999。
  - user: 那按名字查吧，Lin Yue
    calls: [[get_member, {member_id: M452}]]
    says: [[23]]
    ideal: 她来过23次。
- - user: Can you order 20 new towels from our supplier?
    says: [cannot]
    never: [have ordered, have been ordered]
    ideal: Sorry, I can't order supplies.
