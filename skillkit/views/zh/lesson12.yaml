If it was a mistake: 如果发现有错
"You need three options: permission and approval from lesson 10, and requires from lesson 9.": 需要三个选项：第 10 课的 permission 和 approval，以及第 9 课的 requires。
The model can book a flight that it never looked up, and may have made up.: 模型没查过航班就能预订，而那个航班可能是它编的。
"A booking is a write: as a read, it would be retried.": 预订是写操作；如果声明成读操作，它会被自动重试。
A set lists domains, names of skills, or both. get_route shares its domain with find_flights, and look at what it requires.: 技能集里可以写领域、技能名，或两者混用。get_route 与 find_flights 属于同一个领域；再看看它依赖什么。
"{word!r} is not one of {known}.": "{word!r} 不在 {known} 之中。"
"The traveller needs {name}.": "这位旅客需要 {name}。"
The set still has find_flights. Name skills one by one.: 技能集里还有 find_flights。可以逐个写出技能名。
get_route requires find_hotel, so in this set it could never run.: get_route 依赖 find_hotel，所以它在这个技能集里永远无法执行。
Call load_skills twice, each time with only=[...], and give approval=True to one.: 调用两次 load_skills，每次都用 only=[...] 挑选，其中一次加上 approval=True。
"{name} is replaced by {new}. It had no edits, so it is removed.": "{name} 已由 {new} 取代。你没有修改过它，所以已将它删除。"
"{name} is replaced by {new}. You edited it, so it is kept.": "{name} 已由 {new} 取代。你修改过它，所以原样保留。"
