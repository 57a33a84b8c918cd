Do one step of arithmetic.: 做一步算术运算。
The first number.: 第一个数。
add (加, +), sub (减, -), mul (乘, ×), div (除以, ÷), square (平方), sqrt (平方根).: add（加，+）、sub（减，-）、mul（乘，×）、div（除以，÷）、square（平方）、sqrt（平方根）。
The second number, for add, sub, mul and div.: 第二个数，add、sub、mul 和 div 需要它。
A negative number has no real square root.: 负数没有实数平方根。
"{operation} needs num2.": "{operation} 需要 num2。"
Division by zero is undefined.: 除数不能为零。
The result is too large for this calculator.: 结果太大，这个计算器算不了。
Look up how many units of a product are in stock (库存).: 查询一件商品的库存数量。
"The product's code: a letter and four digits.": 商品编号：一个字母加四位数字。
There is no product with the code {product_id}.: 没有编号为 {product_id} 的商品。
