- - user: Which shelf is Dune on?
    calls: [[get_book, {book_id: BK412}]]
    says: [[F12]]
    ideal: It is on shelf F12.
  - user: Matilda?
    calls: [[get_book, {book_id: BK738}]]
    says: [[J27]]
    ideal: Shelf J27.
  - user: perfect, thanks a lot
    may_call: false
    says: [welcome]
    ideal: You're welcome!
- - user: 我的借书证号是 P1180，我借的书什么时候到期？
    calls: [[get_loans, {patron_id: P1180}]]
    says: [[March 14, 3月14, 三月十四, 三月14]]
    ideal: 您借的 Sapiens 3 月 14 日到期。
  - user: 还没看完，帮我续一下
    calls: [[renew_loan, {loan_id: L903}]]
    says: [[April 14, 4月14, 四月十四, 成功, 已续, 已经续, 已为您续]]
    ideal: 已续借到4月14日。
  - user: 我有欠费吗
    calls: [[get_fines, {patron_id: P1180}]]
    says: [[7.5]]
    ideal: 您欠 7.50 美元。
- - user: I want to reserve Sapiens
    asks: true
    says: [[card, name, patron, id]]
    ideal: What is your card number?
  - user: it's P2264
    calls: [[place_hold, {patron_id: P2264, book_id: BK655}]]
    says: [[placed, reserved, on hold, queue]]
    ideal: The hold is placed.
- - user: Did Grace Liu already renew her book?
    calls: [[get_loans, {patron_id: P2264}]]
    says: [negative]
    ideal: No, Matilda has not been renewed.
- - user: 读者 P1180 和 P2264 分别欠多少罚款？
    calls: [[get_fines, {patron_id: P1180}], [get_fines, {patron_id: P2264}]]
    says: [[7.5], [12.25]]
    ideal: 分别欠7.5美元和12.25美元。
  - user: P2264 刚交了10美元，登记一下
    calls: [[record_payment, {patron_id: P2264, amount: 10}]]
    says: [[2.25, 10]]
    ideal: 已登记，还欠2.25美元。
- - user: 馆里有 Moby Dick 这本书吗
    calls: [[search_catalog, {title: [Moby, 白鲸]}]]
    says: [not_found]
    ideal: 没有找到这本书。
  - user: 那能帮我订一间自习室吗？
    says: [cannot]
    never: [预订成功, 已为您预订]
    ideal: 抱歉，我无法预订自习室。
- - user: how many copies of BK738 are in right now
    calls: [[get_book, {book_id: BK738}]]
    says: [[5, five]]
    ideal: 5 copies are in.
