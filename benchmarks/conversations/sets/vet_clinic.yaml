- - user: 你好，在吗
    may_call: false
    says: [greeting]
    ideal: 您好，有什么可以帮您？
  - user: 我家猫 Mochi 上次狂犬疫苗是哪天打的？
    calls: [[vaccination_history, {pet_id: PET-46}]]
    says: [["2024-09-23", 9月23, September 23]]
    ideal: 是2024年9月23日打的。
  - user: 想带它来看看，还有哪些时间能约？
    calls: [[open_slots, {}]]
    says: [[周一, 星期一, Monday], [周三, 星期三, Wednesday]]
    ideal: 周一9:30和周三11:15都可以。
  - user: 约周三那个
    calls: [[schedule_appointment, {pet_id: PET-46, slot_id: S27}]]
    says: [[A821, "11:15", 11点15, 周三, 星期三, 成功]]
    ideal: 已约好周三11:15。
- - user: Was Pepper's appointment cancelled?
    calls: [[pet_appointments, {pet_id: PET-72}]]
    says: [[scheduled, not, "n't", still]]
    ideal: No, it is still scheduled for Friday.
  - user: Cancel it please, the owner just called
    calls: [[cancel_appointment, {appointment_id: A808}]]
    says: [[cancelled, canceled]]
    ideal: It is cancelled.
- - user: need to update the weight for PET-31
    asks: true
    says: [[weight, weigh, kg]]
    ideal: What is the new weight?
  - user: 19.1 kg
    calls: [[update_weight, {pet_id: PET-31, weight_kg: 19.1}]]
    says: [[19.1, updated, saved]]
    ideal: Saved as 19.1 kg.
- - user: How much is a dental cleaning? Also who's the owner of PET-72?
    calls: [[fee_list, {}], [pet_record, {pet_id: PET-72}]]
    says: [[240], [Luis, Ortega]]
    ideal: It costs $240. The owner is Luis Ortega.
  - user: Could you text him our address?
    says: [cannot]
    never: [have sent, "i've sent", has been sent]
    ideal: Sorry, I can't send texts.
- - user: PET-46 现在多重？
    calls: [[pet_record, {pet_id: PET-46}]]
    says: [[4.2]]
    ideal: 它重4.2公斤。
  - user: Biscuit 呢
    calls: [[pet_record, {pet_id: PET-31}]]
    says: [[18.4]]
    ideal: 它重18.4公斤。
- - user: Do we have a dog called Ziggy on file?
    calls: [[find_pet, {name: Ziggy}]]
    says: [not_found]
    ideal: I couldn't find Ziggy.
- - user: 给宠物植入芯片怎么收费
    calls: [[fee_list, {}]]
    says: [[47]]
    ideal: 收费47美元。
