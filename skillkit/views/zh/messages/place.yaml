the arguments: 参数
The schema: schema
