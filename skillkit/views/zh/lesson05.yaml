Use date, int and Literal, as find_trains does. Only area has a sensible default.: 仿照 find_trains，使用 date、int 和 Literal。只有 area 适合设默认值。
The outer key is a parameter. Inside, each word points to the value that it stands for.: 外层的键是参数名；里层的每个词指向它所代表的值。
A guest who names no area is not seated inside.: 没有指定区域的客人没有被安排在室内。
"{call} gives {got!r}, though nobody gave {name}.": "没有人提供 {name}，{call} 却返回了 {got!r}。"
