What is the taxi fare from the airport in Shanghai?: 在上海从机场打车要多少钱？
Answer in one sentence.: 用一句话回答。
/fares/Shanghai: /fares/上海
/fares/Beijing: /fares/北京
Shanghai: 上海
Beijing: 北京
Get the taxi fare from a city's airport to its centre.: 查询某个城市从机场打车到市中心的车费。
? |
  ---
  name: claim-expenses
  description: Read the company's rules for claiming travel expenses.
  ---
  Send your receipts to the finance desk within 14 days, with form T-7.
: |
  ---
  name: claim-expenses
  description: 查阅公司的差旅费报销规定。
  ---
  差旅费报销需要发票和 T-7 表，期限是 14 天，由财务部受理。
How do I claim travel expenses at our company?: 我们公司的差旅费怎么报销？
Put a file in the folder: 把文件放进文件夹
Lint and permissions: 检查 lint 和权限
Register: 注册
Review: 审核
Release: 上线
As a new version: 成为一个新版本
Roll back: 回滚
If it was a mistake: 如果发现有错
Skill: 技能
Description: 描述
Domain: 领域
we will read its problems here: 有问题我们直接在这里看
packing: 收拾行李
getting there: 在路上
? |
  from skillkit import skill

  @skill
  def cancel_booking(booking_id: str) -> str:
      """Cancel the booking with this booking_id."""
      return "cancelled"
: |
  from skillkit import skill

  @skill
  def cancel_booking(booking_id: str) -> str:
      """取消编号为 booking_id 的预订。"""
      return "已取消"
? |
  from skillkit import skill

  @skill(kind="read", domain="policy")
  def hotel_allowance(nights: int) -> str:
      """Tell how much the company pays for some nights in a hotel."""
      return f"{600 * nights} yuan"
: |
  from skillkit import skill

  @skill(kind="read", domain="policy")
  def hotel_allowance(nights: int) -> str:
      """查询住若干晚酒店，公司能报销多少钱。"""
      return f"{600 * nights} 元"
Tell where skills run.: 说明技能在哪里运行。
on a Dask {type(get_worker()).__name__}: 在 Dask 的 {type(get_worker()).__name__} 上
get_worker() fails anywhere else: 在别处调用 get_worker() 会报错
Dask logs harmless errors as it shuts down: Dask 关闭时会记录一些无害的错误
On the cluster.: 在集群上。
Where do skills run?: 技能在哪里运行？
Order a taxi at a city's airport.: 在某个城市的机场叫一辆出租车。
Book a seat on a flight on a day.: 预订某一天某个航班的座位。
Booked {flight} for {day}.: 已预订 {day} 的 {flight}。
