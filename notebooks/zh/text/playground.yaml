The quantity must be 1 or more.: 数量至少是 1。
? |-
  Order units of a product from the supplier.

  Args:
      product_id: The product's code.
      quantity: How many units, 1 or more.
: |-
  向供应商订购一种商品。

  Args:
      product_id: 商品编号。
      quantity: 订购的件数，至少是 1。
Ordered {quantity} units of {product_id}.: 已订购 {quantity} 件 {product_id}。
How many units of A0046 are in stock?: A0046 的库存还有多少件？
? |-
  Count the days from one date to another.

  Args:
      start: The first date, as YYYY-MM-DD.
      end: The second date, as YYYY-MM-DD.
: |-
  计算两个日期相隔多少天。

  Args:
      start: 开始日期，格式为 YYYY-MM-DD。
      end: 结束日期，格式为 YYYY-MM-DD。
