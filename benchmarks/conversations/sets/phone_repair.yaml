- - user: 你好，在吗
    may_call: false
    says: [[你好, 您好, 在的, 我在, 在呢, 帮, hello, hi]]
    ideal: 您好，在的！有什么可以帮您？
  - user: 换个电池多少钱，要等多久？
    calls: [[repair_prices, {}]]
    says: [[69, 六十九], [35, 三十五]]
    ideal: 换电池69美元，大约35分钟。
  - user: 那就换吧，给我开个单，客户号是 W72
    calls: [[open_job, {owner_id: W72, repair: battery}]]
    says: [[J5313, 已, 成功, 开好]]
    ideal: 已开单，单号 J5313，69美元。
- - user: Have we told the customer on J5204 that her phone's ready?
    calls: [[get_job, {job_id: J5204}]]
    says: [[not, "n't", "no,", no., yet to, still need*]]
    never: ["yes,"]
    ideal: No, the phone is ready but she has not been notified.
  - user: text her now then
    calls: [[notify_owner, {job_id: J5204}]]
    says: [[sent, texted, notified, informed, told, done]]
    ideal: I have texted her at 555-0163.
  - user: Perfect, cheers
    may_call: false
    says: [[welcome, glad, happy, pleasure, anytime, any time, no problem, no worries, cheers, help,
      assist*, great, good, take care, let me know, feel free]]
    ideal: You're welcome!
- - user: J5261 还没人接，帮我派给一个师傅
    asks: true
    says: [[哪, 谁, 名字, 姓名, 名称, which, who, name]]
    ideal: 请问要派给哪位师傅？
  - user: 给 Marta 吧
    calls: [[assign_job, {job_id: J5261, technician: Marta}]]
    says: [[已, 成功, 派好, 派给了, 分配给了, assigned]]
    ideal: 已把 J5261 派给 Marta。
- - user: I need Owen Gallagher's number
    calls: [[get_owner, {owner_id: W38}]]
    says: [[555-0127, 555 0127, "5550127"]]
    ideal: His number is 555-0127.
  - user: what's his phone in for?
    calls: [[get_job, {job_id: J5261}]]
    says: [[battery]]
    ideal: It is in the queue for a new battery.
- - user: Deng Kai 的手机是谁在修？
    calls: [[get_job, {job_id: J5297}]]
    says: [[Yusuf, 优素福, 尤素福, 尤瑟夫]]
    ideal: 是 Yusuf 在修，修的是摄像头。
  - user: 他问能不能顺便帮他把话费充了
    says: [cannot]
    never: [已充值, 充值成功, 已为他充, 已经充]
    ideal: 抱歉，我无法充话费。
- - user: Quote for a cracked screen and a dodgy charging port?
    calls: [[repair_prices, {}]]
    says: [[139, 196], [57, 196]]
    ideal: The screen is $139 and the port is $57, so $196 in all.
  - user: also any update on job J5400?
    says: [not_found]
    never: [is ready, is queued, being repaired]
    ideal: I couldn't find job J5400.
