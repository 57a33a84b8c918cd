Beijing: 北京
Chengdu: 成都
Shanghai: 上海
sample data: 示例数据
sunny, 12 C: 晴，12 度
windy, 9 C: 大风，9 度
sunny, 13 C: 晴，13 度
cloudy, 17 C: 多云，17 度
cloudy, 18 C: 多云，18 度
rain, 15 C: 有雨，15 度
cloudy, 16 C: 多云，16 度
rain, 14 C: 有雨，14 度
sunny, 18 C: 晴，18 度
Lantern Inn: 灯笼客栈
Bamboo Lodge: 竹林小筑
Magnolia Hotel: 玉兰酒店
airport express, 35 minutes: 机场快线，35 分钟
taxi, 40 minutes: 出租车，40 分钟
metro line 2, 45 minutes: 地铁 2 号线，45 分钟
That day has passed. Today is {TODAY}.: 这一天已经过去了。今天是 {TODAY}。
Get the weather forecast for a city on a day.: 查询某个城市某一天的天气预报。
The forecast covers {len(FORECASTS[city])} days from {TODAY}.: 只有从 {TODAY} 起 {len(FORECASTS[city])} 天的预报。
List the flights from an origin to a destination on a day.: 列出某一天从出发地到目的地的航班。
Find a hotel in a city.: 在某个城市找一家酒店。
? |-
  Get the route from the airport to a hotel.

  Args:
      hotel: The name that find_hotel gave.
: |-
  查询从机场到酒店的路线。

  Args:
      hotel: find_hotel 给出的酒店名。
There is no hotel {hotel!r}. Use the name that find_hotel gave.: 没有叫 {hotel!r} 的酒店。请使用 find_hotel 给出的名字。
