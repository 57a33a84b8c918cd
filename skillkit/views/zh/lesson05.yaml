Use date, int and Literal, as find_trains does. Only area has a sensible default.: 仿照 find_trains，使用 date、int 和 Literal。只有 area 适合设默认值。
The outer key is a parameter. Inside, each word points to the value that it stands for.: 外层的键是参数名；里层的每个词指向它所代表的值。
Give area the default "inside".: 请把 area 的默认值设为 "inside"。
'A good call is refused: {error}': 一个正确的调用被拒绝了：{error}
'{call} would still run.': '{call} 仍然会被执行。'
A default for {name} would be a guess. Make it required.: 给 {name} 设默认值等于瞎猜，请把它设为必填。
'{call} should give {right}, but it gives: {got}': '{call} 应当得到 {right}，实际却是：{got}'
Vague schema: 含糊的 schema
Clear schema: 清晰的 schema
Calls that are right, of 5: 5 个调用中正确的个数
