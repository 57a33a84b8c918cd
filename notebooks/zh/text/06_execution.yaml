Multiply a by b.: 计算 a 乘以 b。
Divide a by b.: 计算 a 除以 b。
Look up how many units of a product are in stock.: 查询一件商品的库存数量。
Call divide with 1250 and 0.: 帮我算一下 1250 除以 0。
caught only so that the notebook can go on: 这里捕获异常，只是为了让笔记本能继续运行
"The program crashed:": 程序崩溃了：
The shop is now closed!: 店铺已关闭！
'{"product_id": null}': ""
"CRASH: {type(error).__name__}": "崩溃：{type(error).__name__}"
Skill: 技能
Arguments: 参数
Outcome: 结果
Allow-list: 白名单
Validation: 校验
Is this function on the list?: 这个函数在名单上吗？
Do the arguments fit?: 参数合格吗？
Caught errors: 捕获异常
Run it, and report a failure: 运行函数，出错就如实报告
"There is no skill {name!r}. Choose from: {', '.join(ALLOWED)}.": "没有 {name!r} 这个技能。可用的有：{', '.join(ALLOWED)}。"
"{name} is missing.": "缺少参数 {name}。"
"{name} is unknown. Use: {', '.join(schema['properties'])}.": "没有 {name} 这个参数。可用的有：{', '.join(schema['properties'])}。"
"{name} must be of type {wanted}, not {json.dumps(value)}.": "{name} 的类型必须是 {wanted}，不能是 {json.dumps(value)}。"
Reserve at least 1 unit.: 至少要预留 1 件。
Reserve units of a product.: 预留若干件商品。
Reserved {quantity} of {product_id}.: 已预留 {quantity} 件 {product_id}。
Ask the supplier when a product will be delivered.: 向供应商询问商品何时到货。
On Friday.: 周五到货。
There are 37 in stock.: 还剩 37 件。
How many of A0045 are left?: A0045 还剩几件？
Is the blue kettle in stock?: 那款蓝色的水壶还有货吗？
Sorry, it is sold out.: 抱歉，已经卖完了。
What is its product code?: 请问它的商品编号是多少？
A null for an id: 编号是 null
A good call: 正确的调用
A number in quotes: 带引号的数字
Cut off: 被截断
An unknown name: 不存在的技能名
A negative quantity: 数量是负数
'{"product_id": "A0045", "quantity": -5}': ""
Division by zero: 除以零
Too slow: 太慢
'Divide {"a": null}': ""
'reserve {"product_id": 45, "quantity": -1}': ""
'reserve {"product_id": "A0045", "quantity": "-1"}': ""
'values is like {"product_id": "A0045", "quantity": 50}': 'values 形如 {"product_id": "A0045", "quantity": 50}'
Only {left} units are in stock. Reserve {left} or fewer.: 库存只有 {left} 件，最多只能预留 {left} 件。
