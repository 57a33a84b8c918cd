Convert 42195 metres to miles.: 马拉松全程 42195 米，合多少英尺？
ft: 英尺
mi: 英里
Its name: 名字
What do I ask for?: 我该调用谁？
Its description: 描述
When is it the right skill?: 什么时候该用它？
Its parameters: 参数
What must I fill in, and how?: 要填什么，怎么填？
The length in metres.: 长度，单位是米。
Feet or miles.: 英尺或英里。
Convert a length in metres to feet or miles.: 把以米为单位的长度换算成英尺或英里。
? |
  {
    "skill_name": "convert_length",  // unique among your skills
    "skill_description": "Convert a length in metres to feet or miles.",
    "parameters": [
      {"name": "metres", "type": "float", "required": true, "description": "The length."},
      {"name": "unit", "type": "string", "enum": ["ft", "mi"], "default": "ft"}
    ],
    "return_value": {"type": "float", "description": "The converted length."},
    "error_handling": {"unknown_unit": "Tell the user that there are only feet and miles."}
  }
: |
  {
    "skill_name": "convert_length",  // 不能与其他技能重名
    "skill_description": "把以米为单位的长度换算成英尺或英里。",
    "parameters": [
      {"name": "metres", "type": "float", "required": true, "description": "长度。"},
      {"name": "unit", "type": "string", "enum": ["英尺", "英里"], "default": "英尺"}
    ],
    "return_value": {"type": "float", "description": "换算后的长度。"},
    "error_handling": {"unknown_unit": "告诉用户只支持英尺和英里。"}
  }
? |
  Convert a length in metres to feet or miles.

  Args:
      metres: The length in metres.
      unit: Feet or miles.
: |
  把以米为单位的长度换算成英尺或英里。

  Args:
      metres: 长度，单位是米。
      unit: 英尺或英里。
/weather/Beijing: /weather/北京
/weather/Shanghai: /weather/上海
/weather/Guangzhou: /weather/广州
Beijing: 北京
Shanghai: 上海
Guangzhou: 广州
sunny: 晴
rain: 雨
cloudy: 多云
Get today's weather in a city.: 查询一个城市今天的天气。
Get the minutes by road from a city's airport to its centre.: 查询从一个城市的机场开车到市中心要多少分钟。
made up: 虚构的数据
"Plan a trip to a city: the weather, the traffic and what to bring.": 规划去一个城市的出行：天气、路况和该带的东西。
an umbrella: 雨伞
sunglasses: 墨镜
minutes from the airport: 机场到市区的分钟数
bring: 要带
Plan my trip to Shanghai.: 帮我规划一下去上海的出行。
Share a bill equally.: 平摊一笔账单。
The whole bill.: 账单总额。
How many pay.: 付钱的人数。
Ordered {cups} {size}: 已下单 {cups} 杯 {size}
? |
  Order coffee from the café downstairs.

  Args:
      size: The size of each cup.
      cups: How many cups.
: |
  在楼下的咖啡店点咖啡。

  Args:
      size: 杯型。
      cups: 杯数。
Find which city is warmer today, the first or the second.: 比较 first 和 second 两个城市，找出今天更暖和的那个。
