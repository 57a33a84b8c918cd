Outcome: 结果
A call with two faults stops at the first. And what does skillkit do with a number in quotes? You can try each call in the widget.: 一个调用有两处问题时，会停在第一处。另外，skillkit 怎么处理带引号的数字？每个调用都可以在上面的交互组件里试一试。
"Write one of {checks} for: {call}": "请从 {checks} 中为这个调用选一个：{call}"
'This call gets past "{said}": {call}': '这个调用能通过 "{said}" 这一关：{call}'
'This call stops before "{said}": {call}': '这个调用到不了 "{said}" 这一关：{call}'
'Most schemas have no "enum", so look before you use it. Beware that 0 is a fine minimum, and that only a number can be compared with one.': '多数 schema 没有 "enum"，取值之前先看看有没有。注意：最小值可以是 0，而且只有数字才能和最小值比较。'
"Copy the rule at_least_one above. The stock is STOCK[values['product_id']], and an f-string puts it into the message.": "照着上面的 at_least_one 来写。库存是 STOCK[values['product_id']]，用 f-string 把它写进错误信息。"
'From "{error}" the model can''t tell what would work. Say that {left} are left.': '只看“{error}”，模型不知道该怎么改。请告诉它还剩 {left} 件。'
Allow-list: 白名单
