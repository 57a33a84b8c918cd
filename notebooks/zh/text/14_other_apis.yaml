How many units of A0045 and of B0012 are in stock?: A0045 和 B0012 各有多少库存？
A. offer the skills: A. 提供技能
B. find the calls: B. 找出调用
C. keep the reply: C. 保留回复
D. return the results: D. 回传结果
Get a picture that shows a product's colour.: 获取一张展示商品颜色的图片。
the bytes of a PNG file: 一个 PNG 文件的内容
Show me the colour of A0045. Which colour is it?: 给我看看 A0045 的颜色。它是什么颜色？
Chat Completions: ""
You work in a shop. Be brief.: 你是商店的店员，回答要简短。
see also done.error: 还可以查看 done.error
