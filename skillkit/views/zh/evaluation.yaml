# Labels of evaluation reports.
"{name}: {count} cases": "{name}：{count} 个用例"
Metric: 指标
Value (95% interval): 数值（95% 置信区间）
Change (95% interval): 变化（95% 置信区间）
Failures: 失败的用例
Not scored: 未计分的用例
Expected: 期望
Got: 实际
Intent accuracy: 意图准确率
Argument validity: 参数合法率
Exact match: 完全匹配率
Tokens per case: 每例 token 数
Time per case: 每例耗时
right: 正确
wrong: 错误
Before: 之前
After: 之后
Now: 现在
Cases that changed: 结果有变化的用例
(no call): （不调用）
(no call needed): （不要求调用）
no cases: 没有用例
"{value} ({low} to {high})": "{value}（{low} 至 {high}）"
Skills expected (rows) and chosen (columns): 期望的技能（行）与选中的技能（列）
": the {shown} most confused of {count}": "：共 {count} 个，只显示最易混淆的 {shown} 个"
"{call} was refused: {why}": "{call} 被拒绝：{why}"
"The change in exact match could be luck: its interval includes 0.": 完全匹配率的变化可能出于偶然：置信区间包含 0。
Exact match is better, beyond chance.: 完全匹配率显著提高。
Exact match is worse, beyond chance.: 完全匹配率显著下降。
Why: 原因
"{call} failed: {why}": "{call} 执行失败：{why}"
missing call to {name}: 缺少对 {name} 的调用
unexpected call to {name}: 多出了对 {name} 的调用
forbidden call to {name}: 调用了禁止调用的 {name}
the calls are in the wrong order: 调用顺序不对
the case has no result for {name}: 用例没有给出 {name} 的结果
it ended as {status}: 以 {status} 状态结束
it does not say "{phrase}": 回答里没有“{phrase}”
it says "{phrase}": 回答里出现了“{phrase}”
