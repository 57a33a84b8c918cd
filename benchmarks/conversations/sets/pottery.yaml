- - user: 早上好呀
    may_call: false
    says: [[你好, 您好, 早上好, 早安, 早呀, 早啊, 上午好, 帮, morning, hello]]
    ideal: 早上好！有什么可以帮您？
  - user: 这周哪几天烧窑？
    calls: [[kiln_schedule, {}]]
    says: [[周二, 星期二, 礼拜二, Tuesday], [周六, 星期六, 礼拜六, Saturday]]
    ideal: 这周二和周六各烧一窑。
  - user: 把我的碗 PC278 排到周六那一窑
    calls: [[add_to_firing, {piece_id: PC278, firing_id: F68}]]
    says: [[已, 成功, 排好, 排上, 排进, queued]]
    ideal: 已把 PC278 排进周六那一窑。
- - user: Has my vase been fired yet? It's PC251
    calls: [[get_piece, {piece_id: PC251}]]
    says: [[not, "n't", "no,", no., still, waiting, awaiting, yet to, unfired, only]]
    never: ["yes,"]
    ideal: Not yet. It is glazed and waiting on shelf M3.
  - user: I moved it to a different shelf btw, can you update that
    asks: true
    says: [[shelf, where]]
    ideal: Which shelf is it on now?
  - user: M7
    calls: [[move_piece, {piece_id: PC251, shelf: M7}]]
    says: [[M7, updated, moved, recorded]]
    ideal: PC251 is now recorded on shelf M7.
- - user: 瓷泥还剩几袋
    calls: [[clay_stock, {}]]
    says: [[6, 六袋, 六包]]
    ideal: 瓷泥还剩6袋。
  - user: 刚卖了两袋，记一下
    calls: [[sell_clay, {clay: porcelain, bags: 2}]]
    says: [[64, 4, 已, 成功, 记好, 记下]]
    ideal: 已记录，共64美元，还剩4袋。
- - user: Freya Lindqvist is here for her teapot, where do I find it?
    calls: [[get_piece, {piece_id: PC204}]]
    says: [[K6]]
    ideal: It is on shelf K6.
  - user: She's asking if we can ship it to her mum instead
    says: [cannot]
    never: [has been shipped, have shipped, "i've shipped", have arranged, "i've arranged"]
    ideal: Sorry, I can't arrange shipping.
- - user: PC251 和 PC278 分别放在哪个架子上？
    calls: [[get_piece, {piece_id: PC251}], [get_piece, {piece_id: PC278}]]
    says: [[M3], [N8]]
    ideal: 分别在 M3 和 N8 两个架子上。
  - user: 那 PC290 呢
    says: [not_found]
    ideal: 没有找到这件作品。
- - user: how hot does the Saturday firing go?
    calls: [[kiln_schedule, {}]]
    says: [[1240]]
    ideal: It goes up to 1,240 °C.
  - user: Is there still room in it?
    calls: [[kiln_schedule, {}]]
    says: [[9, nine, "yes", still room, still has, still space]]
    never: [is full, no room, no space*]
    ideal: Yes, 9 spaces are left.
