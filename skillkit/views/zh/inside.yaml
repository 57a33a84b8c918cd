"It read": "它读到的"
"It wrote": "它写出的"
"Inside the model: the chance of a call was {chance}": "模型内部：发起调用的概率为 {chance}"
"Inside the model: the guard asked whether {name} was needed": "模型内部：写操作防护询问是否需要调用 {name}"
