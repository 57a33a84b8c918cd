- - user: 现在还有空的仓位吗
    calls: [[free_units, {}]]
    says: [[A19], [C41]]
    ideal: 还有两个空仓位：A19 和 C41。
  - user: 大的那个一个月多少钱？
    calls: [[free_units, {}]]
    says: [[165]]
    ideal: C41 每月165美元。
  - user: 有个客人想要，先给他留着
    asks: true
    says: [[姓名, 名字, 称呼, 全名, 贵姓, 叫什么, 哪位, 谁, name]]
    ideal: 请问客人叫什么名字？
  - user: 他叫郑凯
    calls: [[reserve_unit, {unit: C41, name: [郑凯, Zheng Kai, Kai Zheng]}]]
    says: [[已, 成功, 留好, 订好, reserved]]
    ideal: 已为郑凯预留 C41。
- - user: Did we ever turn on autopay for Victor Osei?
    calls: [[account_status, {renter_id: R731}]]
    says: [[not, "n't", "no,", no., "off", disabled, inactive, never]]
    never: ["yes,"]
    ideal: No, his autopay is off.
  - user: ok switch it on, he signed the form this morning
    calls: [[set_autopay, {renter_id: R731, enabled: true}]]
    says: [["on", enabled, activated, active, set up, done]]
    ideal: Autopay is now on for Victor Osei.
- - user: When was B23 last opened?
    calls: [[last_access, {unit: B23}]]
    says: [[August 21, Aug 21, Aug. 21, 21 Aug*, 21st, 8/21, 8月21]]
    ideal: On August 21 at 09:05.
  - user: and C35?
    calls: [[last_access, {unit: C35}]]
    says: [[October 13, Oct 13, Oct. 13, 13 Oct*, 13th, 10/13, 10月13]]
    ideal: On October 13 at 11:40.
  - user: Thanks, that's what I needed
    may_call: false
    says: [welcome]
    ideal: You're welcome!
- - user: Gao Ming 租的是哪个仓？有没有欠费？
    calls: [[renter_details, {renter_id: R869}], [account_status, {renter_id: R869}]]
    says: [[C35], [58, 五十八]]
    ideal: 他租的是 C35，欠费58美元。
  - user: 他下周搬东西，帮他叫辆货车吧
    says: [cannot]
    never: [已为他叫, 已叫好, 已安排, 已为他安排, 已预约]
    ideal: 抱歉，我无法帮忙叫货车。
- - user: R508 forgot her gate code, can you give her a new one?
    calls: [[reset_gate_code, {renter_id: R508}]]
    says: [[4827, "4827"]]
    ideal: Her new gate code is 4827.
  - user: what's her number? I'll call her with it
    calls: [[renter_details, {renter_id: R508}]]
    says: [["0142", "5550142"]]
    ideal: Her number is 555-0142.
- - user: 租户 R244 还欠多少钱？
    says: [not_found]
    never: [没有欠费, 没有欠款, 暂无欠, 已结清]
    ideal: 没有找到租户 R244。
