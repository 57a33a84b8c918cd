'The course has only this model''s recorded replies, and none to this request. To ask your own questions, do the step "Train it yourself", and run the cells below it again.': 课程只带了这个模型的录制回复，其中没有这个请求的。想自己提问，请先完成“亲手训练”这一步，再重新运行它下面的单元格。
Look at the table of rows. A value that the question lacks is null, and a question that needs no skill gets none.: 看看样本表。问题里缺少的值写 null，不需要技能的问题写 none。
It needs get_bill, with the room as a number.: 它需要 get_bill，房间号要写成数字。
It needs cancel_booking, but gives no id. Teach the model to say that with null.: 它需要 cancel_booking，却没给编号。要教模型用 null 来说明这一点。
No skill of the hotel can answer it.: 酒店没有哪个技能能回答它。
Keep the three questions as they are.: 请保留原来的三个问题。
"{label!r} is not right for {question!r}. {reason}": "{question!r} 不该标成 {label!r}。{reason}"
"There are three reasons to hand over: the output is none, it has =null in it, or the confidence is below 0.9.": 交给搭档有三种理由：输出是 none，输出里有 =null，或者置信度低于 0.9。
'Compare wordings, not questions: re.sub(r"\d+", "#", question) hides the numbers.': 要比的是说法，不是问题本身：re.sub(r"\d+", "#", question) 可以把数字遮住。
"Please clean room {room}": "打扫一下{room}房间"
"What does {room} owe?": "查一下{room}房的账单"
"{room} is a mess": "{room}太乱了"
"Is room {room} ready?": "{room}房收拾好了吗"
# Its widget.
How sure is sure enough?: 多有把握才算够？
At least %: 门槛 %
It hands this over without reading it.: 它没有读这个问题，直接交给了搭档。
"{confidence:.1%} sure": "置信度 {confidence:.1%}"
handed over: 交给搭档
"Kept: {kept}. Wrong among those: {wrong}. Handed over: {others}.": "自己处理 {kept} 个，其中错了 {wrong} 个。交给搭档 {others} 个。"
Confidence: 置信度
