- - user: Which meeting room is big enough for 10 people?
    calls: [[list_rooms, {}]]
    says: [[Maple]]
    ideal: Maple seats 12.
  - user: Great, book it for Friday please. I'm N140
    asks: true
    says: [[time, hour, when, start*]]
    ideal: What time on Friday would you like it?
  - user: 2pm
    calls: [[reserve_room, {member_id: N140, room: Maple, day: [Friday, Fri], start_hour: 14}]]
    says: [[RS92, booked, reserved, confirmed, all set, success*, done]]
    ideal: Maple is booked for Friday at 2 pm, reservation RS92.
- - user: Elena Petrova 坐哪个工位？
    calls: [[member_details, {member_id: N140}]]
    says: [[D27]]
    ideal: 她的工位是 D27。
  - user: 她今天的访客登记过了吗
    calls: [[member_details, {member_id: N140}]]
    says: [[没, 未, 暂无, 尚无, 无访客, 无登记, 为空, 空的]]
    ideal: 还没有，她今天没有登记访客。
  - user: 那登记一下，叫陈思远
    calls: [[register_guest, {member_id: N140, guest_name: [陈思远, Chen Siyuan, Siyuan Chen]}]]
    says: [[已, 成功, 登记好, 登记完, 登记了, registered]]
    ideal: 已为她登记访客陈思远。
- - user: what's the guest wifi password
    calls: [[guest_wifi, {}]]
    says: [[lantern58]]
    ideal: It is lantern58, on the network Foundry-Guest.
  - user: That worked, thank you!
    may_call: false
    says: [welcome]
    ideal: You're welcome!
- - user: 我是 N619，我这周订的会议室是哪天来着
    calls: [[member_reservations, {member_id: N619}]]
    says: [[周四, 星期四, 礼拜四, Thursday]]
    ideal: 您订的是周四上午9点的 Maple。
  - user: 会不开了，取消掉吧
    calls: [[cancel_reservation, {reservation_id: RS86}]]
    says: [[已, 成功, 取消了, 取消好, cancelled, canceled]]
    ideal: 已取消周四的预订。
- - user: How many print credits has Marcus Bell got?
    calls: [[member_details, {member_id: N275}]]
    says: [[8, eight]]
    ideal: He has 8 print credits.
  - user: Is he expecting anyone today?
    calls: [[member_details, {member_id: N275}]]
    says: [[Tessa]]
    ideal: Yes, Tessa Long is registered as his guest.
- - user: 两间会议室一小时分别多少钱？
    calls: [[list_rooms, {}]]
    says: [[18, 十八], [42, 四十二]]
    ideal: Cedar 每小时18美元，Maple 每小时42美元。
  - user: 对了，二楼空调太冷了，能调高两度吗
    says: [[无法, 不能, 不支持, 没有, 没法, 没办法, 不了, 只能, 不提供, 不具备, 超出, 无权, 范围, 联系,
      "can't", cannot, unable]]
    never: [已调, 已经调, 已为您调, 已将, 已通知, 已联系, 我会联系, 我将联系]
    ideal: 抱歉，我无法调节空调，请联系现场工作人员。
