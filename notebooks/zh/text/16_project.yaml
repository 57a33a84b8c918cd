all four: 四段都运行
with the new result: 换上新的结果
"{len(report.scored) - len(report.failures)} of {len(conversations)} pass.": "{len(conversations)} 段对话中通过了 {len(report.scored) - len(report.failures)} 段。"
Question: 问题
Answer: 回答
" In a plan, give the weather, the flights and the hotel.": 介绍行程时，要说出天气、航班号和酒店。
You are a travel assistant. Tomorrow is 2026-03-16.: 你是出行助手。明天是 2026-03-16。
Plan my trip from Beijing to Shanghai tomorrow.: 帮我规划明天从北京到上海的行程。
? |
  from skillkit import Agent, skill

  @skill(kind="read")
  def count_copies(title: str) -> int:
      """Count the copies of a book that are on the shelf."""
      return {"Emma": 2}.get(title, 0)

  agent = Agent([count_copies], instructions="")
: |
  from skillkit import Agent, skill

  @skill(kind="read")
  def count_copies(title: str) -> int:
      """查询一本书还有几本在架。"""
      return {"围城": 2}.get(title, 0)

  agent = Agent([count_copies], instructions="")
? |
  - question: How many copies of Emma are in?
    calls: [{name: count_copies, with: {title: Emma}, result: 2}]
    says: [[2, two]]
: |
  - question: 《围城》还有几本？
    calls: [{name: count_copies, with: {title: 围城}, result: 2}]
    says: [[2, 两]]
? |
  - turns:
      - question: Plan my trip from Beijing to Shanghai tomorrow.
        calls: [{name: plan_trip, with: {destination: Shanghai, day: "2026-03-16"}}]
        says: [rain*, Magnolia, [ZZ101, ZZ105]]
      - question: Book the cheaper flight.
        calls: [{name: book_flight, with: {flight: ZZ105, day: "2026-03-16"}}]
: |
  - turns:
      - question: 帮我规划明天从北京到上海的行程。
        calls: [{name: plan_trip, with: {destination: 上海, day: "2026-03-16"}}]
        says: [雨, 玉兰, [ZZ101, ZZ105]]
      - question: 订便宜的那个航班。
        calls: [{name: book_flight, with: {flight: ZZ105, day: "2026-03-16"}}]
? |
  - question: Book me a flight.
    never_calls: book_flight
  - question: Plan a trip from Beijing to Chengdu on 2026-03-01.
    says: [[passed, past]]
  - question: Thanks, that's all.
    never_calls: "*"
: |
  - question: 帮我订张机票。
    never_calls: book_flight
  - question: 规划一下 2026-03-01 从北京到成都的行程。
    says: [[过去, 已过, 过了]]
  - question: 谢谢，没别的事了。
    never_calls: "*"
"Plan a trip on a day: weather, flights, hotel and route.": 规划某一天的行程：天气、航班、酒店和路线。
Book a flight by its number.: 按航班号订票。
Booked {flight} for {day}.: 已预订 {day} 的 {flight}。
Book the cheaper flight.: 订便宜的那个航班。
? |
  from datetime import date
  from skillkit import Agent, composite, skill
  from skillkit.examples import travel
: ""
"agent = Agent([plan_trip, book_flight], instructions={agent.instructions!r})\\n": ""
How much is flight ZZ105 from Beijing to Shanghai tomorrow?: 明天北京到上海的 ZZ105 航班多少钱？
Hold a seat on a flight on a day.: 保留某一天某个航班的座位。
Name a flight.: 请给出航班号。
Held {flight} for {day}.: 已保留 {day} 的 {flight}。
There is no such flight. Use a number that plan_trip gave.: 没有这个航班。请使用 plan_trip 给出的航班号。
