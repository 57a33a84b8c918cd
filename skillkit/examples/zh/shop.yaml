# Parameters
Such as O1234.: 例如 O1234。
Such as A1234.: 例如 A1234。
Such as C123.: 例如 C123。
Such as R1234.: 例如 R1234。
Such as T1234.: 例如 T1234。
Units.: 件数。
In yuan.: 单位是元。

# Orders
"Find one order: its product, total and status.": 查询一个订单的商品、总金额和状态。
List everything that a customer has ordered.: 列出一位顾客的全部订单。
Buy a product for a customer, as a new unpaid order.: 为顾客购买商品，生成一个未付款的新订单。
Cancel an order before it ships.: 取消一个尚未发货的订单。
Pay for an unpaid order.: 支付一个未付款的订单。
Hand a paid order to the courier.: 把已付款的订单交给快递员发货。
Show where an order's parcel is.: 查看订单的包裹现在在哪里。
Estimate the day on which an order will arrive.: 估计订单哪一天送到。
Send an unshipped order to another address.: 把未发货的订单改寄到另一个地址 address。
Apply a coupon code to an unpaid order.: 给未付款的订单使用优惠券，code 是券码。
Leave a note for the courier on an order.: 在订单上给快递员留言，note 是留言内容。
Get the invoice of a paid order, with its 13% tax.: 获取已付款订单的发票，含 13% 的税。
Count the shop's orders in one status, and sum their value.: 统计商店里某种状态的订单数量和总金额。

# Products
Look up one product's name, price, weight and battery life.: 查询一件商品的名称、价格、重量和续航时间。
Search the catalogue by part of an English product name.: 搜索名称里含有 name 的商品。
List the products in a category.: 列出一个类别下的商品。
Tell what a product costs, in yuan.: 查询商品的价格，单位是元。
Change a product's price.: 修改商品的价格。
Look up how many units of a product are in stock.: 查询一件商品的库存数量。
Add newly arrived units to a product's stock.: 把新到的货加进商品的库存。
List the products with fewer than 10 units left.: 列出库存少于 10 件的商品。
Find products that fit a budget, cheapest first.: 查找不超过预算的商品，便宜的排在前面。
List the three best-selling products.: 列出最畅销的三件商品。
Read what buyers say about a product.: 查看买家对商品的评价。
Post a review of a product, with stars and a short text.: 发表一条商品评价，包括星级 stars 和简短的文字 text。
Suggest available products of the same kind as this one.: 推荐与这件商品同类、而且有货的商品。

# Users
"Show a customer's profile: city, membership tier and settings.": 查看顾客的资料：城市、会员等级和设置。
Register a new customer who lives in a city.: 注册一位新顾客，city 是所在城市。
Close a customer's account.: 注销顾客的账户。
List the addresses that a customer has saved.: 列出顾客保存过的地址。
Save a new address to an account, for future orders.: 给账户保存一个新地址 address，供以后下单使用。
Tell how many loyalty points a customer has.: 查询顾客有多少积分。
Redeem loyalty points for cash, at 100 to the yuan.: 把 points 个积分兑换成现金，100 积分换 1 元。
Move a customer to another membership tier.: 调整顾客的会员等级。
Choose the language in which the shop writes to a customer.: 设置商店给顾客发消息时使用的语言。
Set whether a customer is subscribed to the newsletter.: 设置顾客是否订阅（subscribed）商店的邮件。
Show what is on a customer's wishlist.: 查看顾客的心愿单里有什么。
Put a product on the wishlist, to buy later.: 把商品加入心愿单，以后再买。

# After-sales
Check whether an order can still be returned.: 检查一个订单是否还能退货。
Create the return of an eligible order, with the customer's reason.: 为符合条件的订单创建退货单，reason 是顾客的退货原因。
Tell the warehouse to expect a return.: 通知仓库准备接收退货。
Show the progress of an existing return.: 查看已有退货单的进度。
Explain the shop's policy on returns.: 说明商店的退货政策。
Refund a return that the warehouse has received.: 为仓库已经收到的退货办理退款。
Check whether a delivered order is under warranty.: 检查已送达的订单是否还在保修期内。
Book a repair for a delivered order that has a problem.: 为已送达但出了故障的订单预约维修，problem 是故障情况。
Open a support ticket on a subject that a customer raises.: 为顾客创建客服工单，subject 是问题的主题。
Show a support ticket's subject and status.: 查看客服工单的主题和状态。
Escalate a ticket to a manager.: 把工单升级给主管处理。
Close a ticket that has been solved.: 关闭已经解决的工单。

# Errors and results. The first template that fits is used.
There is no order {id}.: 没有订单 {id}。
There is no product {id}.: 没有商品 {id}。
There is no customer {id}.: 没有顾客 {id}。
There is no coupon {id}.: 没有优惠券 {id}。
There is no return {id}.: 没有退货单 {id}。
There is no ticket {id}.: 没有工单 {id}。
"{id} is {status}, and must be {a} or {b} or {c}.": "{id} 的状态是 {status}，但必须是 {a}、{b} 或 {c}。"
"{id} is {status}, and must be {a} or {b}.": "{id} 的状态是 {status}，但必须是 {a} 或 {b}。"
"{id} is {status}, and must be {a}.": "{id} 的状态是 {status}，但必须是 {a}。"
"{id} is {status} and has not shipped.": "{id} 的状态是 {status}，还没有发货。"
"{id} is {status}, not delivered.": "{id} 的状态是 {status}，还没有送达。"
Only {stock} of {id} are in stock.: "{id} 的库存只有 {stock} 件。"
"{id} has no address yet. Add one first.": "{id} 还没有地址，请先添加一个。"
"{id} already has the coupon {coupon}.": "{id} 已经用过优惠券 {coupon}。"
"{id} has only {points} points.": "{id} 只有 {points} 积分。"
"{id} already has the return {return_id}.": "{id} 已经有退货单 {return_id}。"
"{id} was delivered {days} days ago, and the limit is {limit}.": "{id} 是 {days} 天前送达的，退货期限是 {limit} 天。"
Return within {days} days of delivery. We refund once the goods are back.: 送达后 {days} 天内可以退货。我们收到退回的商品后退款。
With the courier: 已交给快递员
expected at the warehouse: 等待仓库收货

# Data
Wireless mouse: 无线鼠标
Mechanical keyboard: 机械键盘
USB-C cable: USB-C 数据线
Power bank: 充电宝
Laptop stand: 笔记本支架
Travel headphones: 旅行耳机
Studio headphones: 监听耳机
Pocket speaker: 便携音箱
Shanghai: 上海
Beijing: 北京
Chengdu: 成都
1 Sample Road, Shanghai: 上海市示例路 1 号
2 Sample Road, Beijing: 北京市示例路 2 号
3 Sample Road, Chengdu: 成都市示例路 3 号
Delivered in Shanghai: 已在上海签收
Delivered in Beijing: 已在北京签收
Delivered in Chengdu: 已在成都签收
Left the Shenzhen warehouse: 已离开深圳仓库
Reached the Hangzhou depot: 已到达杭州中转站
Quiet clicks.: 按键声音很小。
Light, and lasts all week.: 很轻，充一次电能用一周。
Folds up small.: 折起来很小巧。
Very clear sound.: 声音非常清晰。
Heavy after an hour.: 戴一个小时就觉得重。
Too quiet: 音量太小
The space bar sticks: 空格键卡住
The box arrived dented: 收到时包装盒被压瘪了
