- - user: hey there
    may_call: false
    says: [greeting]
    ideal: Hi! How can I help?
  - user: How much is a family shoot and how long does it take?
    calls: [[list_packages, {}]]
    says: [[260], [75, 75-minute, 15 min*, fifteen min*, 1.25, and a quarter]]
    ideal: It is $260 and takes 75 minutes.
  - user: and just a headshot?
    calls: [[list_packages, {}]]
    says: [[95]]
    ideal: A headshot is $95 and takes 25 minutes.
- - user: SH310 的照片发给客人了吗？
    calls: [[gallery_status, {shoot_id: SH310}]]
    says: [negative]
    ideal: 还没有发，照片已经修好34张。
  - user: 那现在发给她吧
    calls: [[send_gallery, {shoot_id: SH310}]]
    says: [[已, 成功, 发好, 发出, 发过去了, 发给她了, sent]]
    ideal: 已把相册链接发给她。
- - user: When is Diego Marin coming in?
    calls: [[client_shoots, {client_id: CL29}]]
    says: [[May 19, 19 May, 19th, 5/19, 5月19]]
    ideal: His headshot is on May 19.
  - user: He can't make it any more, cancel that one
    calls: [[cancel_shoot, {shoot_id: SH342}]]
    says: [[cancelled, canceled]]
    ideal: His shoot on May 19 is cancelled.
- - user: 我想把 SH310 里的照片洗几张出来
    asks: true
    says: [[哪, 几张, 几份, 多少, 编号, 序号, 数量, 份数, 张数, which, how many]]
    ideal: 请问要洗哪一张，洗几份？
  - user: 第12张，洗4份
    calls: [[order_prints, {shoot_id: SH310, photo_number: 12, copies: 4}]]
    says: [[PR881, 28, 已, 成功, 下好]]
    ideal: 已下单，单号 PR881，共28美元。
- - user: Xu Lan 约的是哪位摄影师？
    calls: [[client_shoots, {client_id: CL63}]]
    says: [[Ingrid, 英格丽, 英格里]]
    ideal: 她的摄影师是 Ingrid。
  - user: 能帮她开张发票吗
    says: [cannot]
    never: [已开具, 已为她开, 已为您开, 发票已开]
    ideal: 抱歉，我无法开发票。
- - user: Is there a Felix Brandt in our client list?
    calls: [[search_clients, {name: [Felix, Brandt]}]]
    says: [[not, "n't", "no,", no., no client*, no match*, no record*, no result*, no one, nobody,
      no Felix, no such, unable to]]
    ideal: No, I couldn't find Felix Brandt.
  - user: Might be under his wife, Nora Whitfield. Who did her photos?
    calls: [[client_shoots, {client_id: CL14}]]
    says: [[Ingrid]]
    ideal: Ingrid did her family shoot on May 6.
- - user: 拍证件照多少钱？另外 SH310 修好几张了？
    calls: [[list_packages, {}], [gallery_status, {shoot_id: SH310}]]
    says: [[22, 二十二], [34, 三十四]]
    ideal: 证件照22美元，SH310 已修好34张。
