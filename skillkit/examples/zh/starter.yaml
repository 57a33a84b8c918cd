"Skills of your own. Change them, add more, and save: the chat follows this file.": 你自己的技能。修改、添加之后保存即可：对话会跟着这个文件更新。
Tell today's date and the time on this computer's clock.: 查询今天的日期，以及这台电脑上现在的时间。
? |-
  Roll a die.

  Args:
      sides: How many sides it has, 6 by default.
: |-
  掷一次骰子。

  Args:
      sides: 骰子有几个面，默认是 6。
A die has at least 2 sides.: 骰子至少要有 2 个面。
