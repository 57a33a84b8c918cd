Domain: 领域
Skills: 技能
Where is the parcel for O1002?: O1002 的包裹到哪了？
"{costs.total:,} tokens, or {costs.share:.0%} of the context": 共 {costs.total:,} 个 token，占上下文的 {costs.share:.0%}
The five longest definitions, in tokens: 最长的五份定义（token 数）
Get information.: 获取信息。
Check how many units of the product with this product_id are in stock.: 按 product_id 查询一件商品的库存数量。
50 skills: 50 个技能
Everything the shop can do: 商店能做的所有事
Router: 路由器
Quick and rough: 快速粗选
8 skills: 8 个技能
All that the request holds: 请求里只带这些
The model: 模型
Chooses one and writes the call: 选定一个，写出调用
order: 订单
parcel: 包裹
price: 价格
stock: 库存
account: 账户
points: 积分
return: 退货
warranty: 保修
I need a receipt for O1001.: 请给我 O1001 的收据。
With keywords: 有关键词
Without keywords: 无关键词
Cases whose skill is kept, of 24: 所需技能被保留的用例数（共 24 个）
Skills that the router keeps (k): 路由器保留的技能数（k）
# Each edition shows the case that its own search misses.
What do people think of D0200?: 把 R2001 的钱退给顾客。
It is about products.: 属于 after-sales。
Hello.: 你好。
Is D0200 any good?: 大家觉得 D0200 怎么样？
All offered: 全部提供
Routed: 经过路由
Tokens of definitions per request: 每次请求中定义所占的 token 数
Skills in the shop: 商店里的技能数
working: 不响
faulty: 充不进电
? |
  Tell how heavy a product is, in grams.

  Args:
      product_id: Such as A0045.
: |
  查询一件商品有多重，单位是克。

  Args:
      product_id: 例如 A0045。
