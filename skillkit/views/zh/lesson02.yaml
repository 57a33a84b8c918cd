Copy the entry for total, change its name and type, and add the name to "required".: 照着 total 那一项抄一份，改掉名字和类型，再把名字加进 "required"。
Literal["small", "large"] makes an enum. The parameters are described under Args:.: 'Literal["small", "large"] 会生成枚举。参数的描述写在 Args: 下面。'
get_weather(city=first)["celsius"] is the temperature of the first city.: get_weather(city=first)["celsius"] 就是第一个城市的气温。
Keep the line @composite(get_weather) above the function.: 请保留函数上方的 @composite(get_weather)。
'It takes the right values, but the lint says: {advice}': 取值范围对了，但 lint 还有意见：{advice}
'It doesn''t load: {error}': 无法加载：{error}
"The default of cups is {default}, but it should be 1.": "cups 的默认值是 {default}，应当是 1。"
Beijing: 北京
Shanghai: 上海
Guangzhou: 广州
