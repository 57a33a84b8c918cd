Find trains.: 查火车。
Some trains: 几趟车次
Today is {today}.: 今天是 {today}。
Get me to Shanghai from Beijing on May 12, first class, for two people.: 明天我要去上海，从北京出发，一等座，两个人。
? |-
  Find trains between two cities.

  Args:
      origin: The city to leave from.
      destination: The city to arrive in.
      day: The day of travel, as YYYY-MM-DD.
      seat: The class of seat.
      people: How many people travel.
: |-
  查询两个城市之间的火车。

  Args:
      origin: 出发城市。
      destination: 到达城市。
      day: 乘车日期，格式为 YYYY-MM-DD。
      seat: 座位等级。
      people: 乘车人数。
"Trains on {day:%A}, {seat} class, for {people}": "{day:%Y/%m/%d} 的车次，座位 {seat}，{people} 人"
cheapest: 最便宜的
tomorrow: 明天
Find a train from Beijing to Shanghai next Monday.: 查一下下周一从北京到上海的火车。
"{instructions} Next Monday is {today + timedelta(days=7 - today.weekday())}.": "{instructions}下周一是 {today + timedelta(days=7 - today.weekday())}。"
Find a train to Shanghai on May 12.: 查一下5月12日去上海的火车。
Find trains to a destination on a day. Give the origin only if the user names it.: 查询某天开往某地的火车。只有用户说了出发地，才填 origin。
Which city do you leave from?: 请问您从哪个城市出发？
Wuhan to Xiamen on 2027-06-01.: 2027-06-01 武汉到厦门。
Three tickets, Harbin to Dalian, June 3.: 三张票，哈尔滨到大连，6月3日。
Suzhou to Hefei today, cheapest seat.: 今天苏州到合肥，要最便宜的座位。
商务座 from Jinan to Tianjin on May 20.: 5月20日济南到天津的商务座。
First class to Lhasa from Xining, 4 July.: 去拉萨的一等座，西宁上车，7月4号。
Beijing: 北京
Shanghai: 上海
Wuhan: 武汉
Xiamen: 厦门
Harbin: 哈尔滨
Dalian: 大连
Suzhou: 苏州
Hefei: 合肥
Jinan: 济南
Tianjin: 天津
Xining: 西宁
Lhasa: 拉萨
"{len(calls)} calls": "{len(calls)} 个调用"
Sentence: 句子
Vague schema: 含糊的 schema
Clear schema: 清晰的 schema
Calls that are right, of 5: 5 句话中提取正确的句数
Book a restaurant table on a day, for a number of people.: 按日期和人数预订餐位。
Booked: 已预订
times: 乘
