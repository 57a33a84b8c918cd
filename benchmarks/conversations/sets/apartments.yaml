- - user: 孙悦住哪间？还欠多少钱？
    calls: [[tenant_info, {tenant_id: T238}], [unpaid_balance, {tenant_id: T238}]]
    says: [[507], [365]]
    ideal: 她住507，还欠365元。
  - user: 她换号了，改成 13800009021
    calls: [[change_phone, {tenant_id: T238, phone: "13800009021"}]]
    says: [["13800009021", 已, 成功, 改好]]
    ideal: 电话已经改好了。
- - user: 空调不制冷了，报个修
    asks: true
    says: [[房, 哪间, 哪个, 哪一, 单元, unit]]
    ideal: 请问是哪个房间？
  - user: 302的
    calls: [[report_repair, {unit: "302", problem: [空调, 制冷]}]]
    says: [[W2072, 已, 成功]]
    ideal: 已报修，工单号是 W2072。
- - user: Has ticket W2051 been closed?
    calls: [[repair_status, {ticket_id: W2051}]]
    says: [[not, "n't", still, progress, processed, processing, 处理中]]
    ideal: No, it is still in progress.
  - user: what about W2064
    calls: [[repair_status, {ticket_id: W2064}]]
    says: [[not, "n't", still, pending, waiting, awaiting, unassigned, 待派单]]
    ideal: That one is waiting to be assigned.
  - user: The tenant fixed that one herself, go ahead and close it
    calls: [[close_repair, {ticket_id: W2064}]]
    says: [[closed, 已关闭]]
    ideal: W2064 is closed.
  - user: Great, that's all for today. Thanks!
    may_call: false
    says: [welcome]
    ideal: You're welcome.
- - user: Any empty apartments at the moment?
    calls: [[vacant_units, {}]]
    says: [[408], [611]]
    ideal: Units 408 and 611 are vacant.
  - user: rent for the bigger one?
    calls: [[vacant_units, {}]]
    says: [[6300]]
    ideal: It is ¥6,300 a month.
- - user: 工单 W3300 修得怎么样了
    says: [not_found]
    ideal: 没有找到这个工单。
  - user: 说错了，是 W2051，哪个师傅在修？
    calls: [[repair_status, {ticket_id: W2051}]]
    says: [[老周, 周师傅, Zhou]]
    ideal: 是老周在负责。
- - user: How much rent does 刘洋 pay?
    calls: [[tenant_info, {tenant_id: T115}]]
    says: [[4200]]
    ideal: The rent is 4,200 yuan a month.
- - user: 把昨晚大门口的监控录像调出来给我
    says: [cannot]
    never: [已调出, 已为您调]
    ideal: 抱歉，我无法调取监控。
