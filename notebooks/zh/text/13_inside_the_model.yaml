latte: 拿铁
mocha: 摩卡
espresso: 美式
other: 其他
Look up the price of a drink.: 查询饮品的价格。
"{PRICES[drink] * cups} yuan": "{PRICES[drink] * cups} 元"
How much is a cappuccino?: 一杯红茶多少钱？
This model does not show what it read.: 这个模型不公开它读到的文本。
How much are two mochas?: 两杯摩卡多少钱？
How much is a cup of tea?: 你们这儿有茶吗？
Good morning!: 早上好！
The probability of a call: 发起调用的概率
What the model wanted to write: 模型本来想写什么
Token: token
Allowed?: 语法允许吗？
"We don't sell {drink}. We have: {', '.join(PRICES)}.": "本店不卖{drink}，只有：{'、'.join(PRICES)}。"
another model may fail three times: 换一个模型，可能三次都答不对
Two mochas to go, please.: 两杯摩卡，打包带走。
One cappuccino, please.: 来一杯红茶。
