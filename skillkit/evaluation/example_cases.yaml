# For the example skills calculator and get_inventory. Model-written and model-labelled.
# Each English case is followed by one of the same kind in Chinese.

- question: What is 84 divided by 7?
  calls: [{name: calculator, arguments: {num1: 84, operation: div, num2: 7}}]
- question: 96 除以 8 等于多少？
  calls: [{name: calculator, arguments: {num1: 96, operation: div, num2: 8}}]

- question: Take 19 away from 250.
  calls: [{name: calculator, arguments: {num1: 250, operation: sub, num2: 19}}]
- question: 730 减去 58 是多少？
  calls: [{name: calculator, arguments: {num1: 730, operation: sub, num2: 58}}]

- question: Multiply 12345 by 6789.
  calls: [{name: calculator, arguments: {num1: 12345, operation: mul, num2: 6789}}]
  also: [[{name: calculator, arguments: {num1: 6789, operation: mul, num2: 12345}}]]
- question: 3.14 乘以 50 是多少？
  calls: [{name: calculator, arguments: {num1: 3.14, operation: mul, num2: 50}}]
  also: [[{name: calculator, arguments: {num1: 50, operation: mul, num2: 3.14}}]]

- question: What is the square root of 1764?
  calls: [{name: calculator, arguments: {num1: 1764, operation: sqrt}}]
- question: 10 的平方是多少？
  calls: [{name: calculator, arguments: {num1: 10, operation: square}}]
  also: [[{name: calculator, arguments: {num1: 10, operation: mul, num2: 10}}]]

- question: How many units of B0012 do we have?
  calls: [{name: get_inventory, arguments: {product_id: B0012}}]
- question: 商品 A0045 现在还剩几件？
  calls: [{name: get_inventory, arguments: {product_id: A0045}}]

- question: Is A0045 sold out?
  calls: [{name: get_inventory, arguments: {product_id: A0045}}]
- question: B0012 还有货吗？
  calls: [{name: get_inventory, arguments: {product_id: B0012}}]

- question: Check the stock of A0045 and of B0012.
  calls:
    - {name: get_inventory, arguments: {product_id: A0045}}
    - {name: get_inventory, arguments: {product_id: B0012}}
- question: 查一下 B0012 和 A0045 的库存。
  calls:
    - {name: get_inventory, arguments: {product_id: B0012}}
    - {name: get_inventory, arguments: {product_id: A0045}}

- question: How many of A0045 are left, and what is 360 divided by 12?
  calls:
    - {name: get_inventory, arguments: {product_id: A0045}}
    - {name: calculator, arguments: {num1: 360, operation: div, num2: 12}}
- question: 144 的平方根是多少？B0012 还剩几件？
  calls:
    - {name: calculator, arguments: {num1: 144, operation: sqrt}}
    - {name: get_inventory, arguments: {product_id: B0012}}

# No call is due: small talk, a question that no skill fits, and a value that wasn't given.
- question: Good morning!
  calls: []
- question: 你好！
  calls: []

- question: Will it rain in Shanghai tomorrow?
  calls: []
- question: 帮我订一张去北京的机票。
  calls: []

- question: How many of that product are in stock?
  calls: []
- question: 那件商品还有多少库存？
  calls: []
