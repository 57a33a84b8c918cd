A reply, token by token: 逐个 token 看一条回复
Token: token
This model did not report its tokens.: 这个模型没有报告它写出的 token。
forced: 被迫
written: 已写出
forbidden: 被禁止
(end): （结束）
Keep the tokens after which some choice still starts with the text. Of those, take the one with the highest probability.: 先留下这样的 token：接上它之后，文本仍是某个选项的开头。再从中取概率最高的一个。
'The first of a step''s "top_logprobs" is the token that the model liked best. Was it the one that was written?': '每一步的 "top_logprobs" 里，排第一的是模型最想写的 token。真正写出来的是它吗？'
Use Literal for the mood, and Field(ge=1, le=5) for the stars. `| None` lets the model say that there are none.: mood 用 Literal，stars 用 Field(ge=1, le=5)。加上 `| None`，模型就能表示“没有打分”。
"The check needs a class such as Review, but got {got!r}.": "这里需要一个像 Review 这样的类，得到的却是 {got!r}。"
"{answer} should be accepted, but: {fault}": "{answer} 应当被接受，却被拒绝了：{fault}"
"{answer} should be refused, but it fits.": "{answer} 应当被拒绝，却通过了校验。"
