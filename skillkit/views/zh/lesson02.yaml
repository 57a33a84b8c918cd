Copy the entry for total, change its name and type, and add the name to "required".: 照着 total 那一项抄一份，改掉名字和类型，再把名字加进 "required"。
Literal["small", "large"] makes an enum. The parameters are described under Args:.: 'Literal["small", "large"] 会生成枚举。参数的描述写在 Args: 下面。'
get_weather(city=first)["celsius"] is the temperature of the first city.: get_weather(city=first)["celsius"] 就是第一个城市的气温。
It refuses a bill of 90.5 for one person.: 一个人付 90.5 的账单也被它拒绝了。
It lets 2.5 people through. Check the type.: 2.5 个人也能通过校验。请检查类型。
It lets 0 people through. Add a minimum.: 0 个人也能通过校验。请加上 minimum。
Add people to "required".: 请把 people 加进 "required"。
A model could order the size "huge".: 模型仍然可以点 "huge" 这种杯型。
A model could order "a few" cups.: 模型仍然可以把杯数写成 "a few"。
Give cups a default of 1, so that it can be left out.: 请把 cups 的默认值设为 1，这样就可以不填。
Keep the line @composite(get_weather) above the function.: 请保留函数上方的 @composite(get_weather)。
'It takes the right values, but the lint says: {advice}': 取值范围对了，但 lint 还有意见：{advice}
It refuses two {size} cups.: 两杯 {size} 被它拒绝了。
'The call failed: {error}': 调用失败：{error}
For {first} and {second} it gives {got!r}, but it should give {right!r}.: 比较 {first} 和 {second} 时返回了 {got!r}，正确结果是 {right!r}。
'It doesn''t load: {error}': 无法加载：{error}
Its name: 名字
What do I ask for?: 我该调用谁？
Its description: 描述
When is it the right skill?: 什么时候该用它？
Its parameters: 参数
What must I fill in, and how?: 要填什么，怎么填？
