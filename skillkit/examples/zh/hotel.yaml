Get the details of a booking.: 查询一个预订的详情。
Find a guest by name.: 按姓名查找客人。
Count the free rooms of a type on a day (YYYY-MM-DD).: 查询某一天（YYYY-MM-DD）某种房型还有几间空房。
Get what a room owes so far.: 查询一个房间目前应付的金额。
Say when breakfast is served.: 查询早餐的供应时间。
Cancel a booking.: 取消一个预订。
Add nights to a booking.: 给一个预订续住若干晚。
Set a wake-up call for a room (HH:MM).: 为一个房间设置叫醒服务（HH:MM）。
Send housekeeping to clean a room.: 派保洁打扫一个房间。
Have an item brought to a room.: 把物品送到一个房间。
