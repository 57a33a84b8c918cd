# What the exercises share, and the course's commands.
"The course is in {folder} ({added} files added, {refreshed} refreshed).": "课程在 {folder}（新增 {added} 个文件，更新 {refreshed} 个）。"
"These have a newer version, but you edited them, so they are kept:": "下面这些文件有新版本，但你修改过，所以原样保留："
To get a new one, rename yours and run `skillkit lab` again.: 想要新版本，请先给你的文件改个名，再运行一次 `skillkit lab`。
"Skills: {skills}. Errors: {errors}. Warnings: {warnings}.": "技能：{skills}。错误：{errors}。警告：{warnings}。"
"Your code raised {error}": "你的代码抛出了 {error}"
"The line: {line}": "出错的那一行：{line}"
"The call: {call}": "当时的调用：{call}"
"The check needs a function, but got {got}.": "这里需要一个函数，得到的却是 {got}。"
"The check needs a {kind}, but got {got}.": "这里需要一个 {kind}，得到的却是 {got}。"
"{call} gives {got}, but it should give {right!r}.": "{call} 得到了 {got}，正确结果是 {right!r}。"
"{call} failed: {error}": "{call} 失败了：{error}"
"{call} fits the schema, and only failed later: {error}": "{call} 通过了 schema 的校验，之后才失败：{error}"
"{call} should be refused, but it ran.": "{call} 应当被拒绝，却被执行了。"
"{call} should run, but it was refused: {error}": "{call} 应当执行，却被拒绝了：{error}"
"{who} has the permissions {permissions}, and calls {call}.\nExpected: it {right}. Got: it {outcome}. {error}": "{who} 的权限是 {permissions}，调用了 {call}。\n预期：{right}。实际：{outcome}。{error}"
runs: 直接执行
is refused: 被拒绝
waits for approval: 等待批准
