- - user: 这周还有什么时间能练车？
    calls: [[open_slots, {}]]
    says: [[周四, 星期四, 礼拜四, Thursday], [周六, 星期六, 礼拜六, Saturday]]
    ideal: 周四下午和周六上午还能约。
  - user: 那约周六的吧，我学号 X128
    calls: [[book_lesson, {learner_id: X128, slot_id: T48}]]
    says: [[已, 成功, 约好, 约上, booked]]
    ideal: 已为您约好周六上午，赵教练。
  - user: 行，多谢了
    may_call: false
    says: [welcome]
    ideal: 不客气，祝您练车顺利！
- - user: 林晓雯的学费交清了吗
    calls: [[learner_record, {learner_id: X347}]]
    says: [[1800, 一千八, 没, 未, 还欠, 仍欠, 尚欠, 还有欠费, 仍有欠费]]
    never: [没有欠费, 没欠费, 未欠费]
    ideal: 还没有，她还欠1800元。
  - user: 她刚来交了一部分，帮我登记下
    asks: true
    says: [[多少, 金额, 数额, 几元, how much, amount]]
    ideal: 请问她交了多少钱？
  - user: 交了1000
    calls: [[record_payment, {learner_id: X347, amount: 1000}]]
    says: [[800, 八百, 已, 成功, 登记好, recorded]]
    ideal: 已登记1000元，她还欠800元。
- - user: How many hours does X128 have left?
    calls: [[learner_record, {learner_id: X128}]]
    says: [[14, fourteen]]
    ideal: He has 14 hours left.
  - user: what about X347
    calls: [[learner_record, {learner_id: X347}]]
    says: [[31, thirty-one]]
    ideal: She has 31 hours left.
- - user: This is learner X563, which day is my next lesson?
    calls: [[learner_record, {learner_id: X563}]]
    says: [[Wednesday, Wed, 周三]]
    ideal: It is on Wednesday morning.
  - user: I have to work that day. Please cancel it
    calls: [[cancel_lesson, {slot_id: T21}]]
    says: [[cancelled, canceled, 已取消, 取消成功, 成功取消]]
    ideal: Your Wednesday lesson is cancelled.
- - user: 郭鹏科目一考了多少分？
    calls: [[exam_results, {learner_id: X563}]]
    says: [[92, 九十二]]
    ideal: 他考了92分，通过了。
- - user: How much is it to learn in an automatic?
    calls: [[tuition_fees, {}]]
    says: [[4800]]
    ideal: The automatic course costs 4,800 yuan.
  - user: Is that more than manual?
    calls: [[tuition_fees, {}]]
    says: [[4200, 600, "yes", automatic is more, automatic costs more, manual is cheaper]]
    never: [same price, manual is more, automatic is cheaper]
    ideal: Yes, manual is 4,200 yuan, which is 600 less.
- - user: Pull up the exam results for X902 please
    says: [not_found]
    never: [passed, scored]
    ideal: I couldn't find a learner X902.
