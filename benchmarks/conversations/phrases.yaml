# Spellings that many cases share. English ones match whole words; a final * allows any ending.
not_found: [not find, "n't find", not found, not locate, "n't locate", unable to find, unable to locate,
  not exist, "n't exist", no such, no record*, no match*, no result*, no member*, no book*, no pet*,
  no student*, no course*, no tenant*, no order*, no customer*, no reservation*, no rental*, no one,
  there is no, there are no, "there's no", be no, not have, "n't have", not in, "n't in", not listed,
  not registered, not appear, "n't appear", not seem, "n't seem", not available, "n't see", invalid,
  not valid, not a valid, unknown, not recogni*, 没有, 没找到, 没查到, 未找到, 未查, 未能, 不到,
  不存在, 无法找到, 无法查, 查无, 无效, 暂无, 有误]
cannot: ["can't", cannot, can not, unable, not able, "n't able", not possible, "n't possible", can only,
  "don't have", do not have, not support*, "n't support*", not offer, "n't offer", not available, no way,
  not something, "n't something", outside, beyond, 无法, 不能, 不支持, 没有, 没法, 没办法, 不了, 只能,
  不提供, 不具备, 超出]
negative: [not, "n't", "no,", no., unpaid, still, 没, 未, 不是, 不在, 尚, 仍, 还欠]
welcome: [welcome, glad, happy, pleasure, anytime, any time, no problem, help, assist*, enjoy, great,
  good, bye, goodbye, take care, 客气, 不用谢, 不谢, 高兴, 乐意, 荣幸, 随时, 祝, 再见, 欢迎, 帮]
greeting: [hi, hello, hey, morning, help, assist*, 你好, 您好, 早上好, 帮, 在的]
# labels.py adds these two: a request that has no question mark, and denying a write that was done.
request: [please provide, please tell, please specify, please give, please share, please confirm,
  let me know, need to know, i need, "i'll need", 请提供, 请告, 请问, 请您提供, 请您告, 请说明, 请指定,
  请确认, 请选择, 请描述, 需要知道, 告诉我]
denial: ["i can't", i cannot, "i couldn't", i could not, "i'm unable", i am unable, i was unable,
  failed to, 我无法, 我不能, 未能, 失败]
