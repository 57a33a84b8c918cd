# Why a tuned model leaves a step to its partner.
it only picks the first calls for a plain question, in native mode: 它只负责在 native 模式下为问题挑选第一批调用
"it reads questions of 1 to {count} characters": "它只读 1 到 {count} 个字符的问题"
"these skills are new or have changed since it was trained: {names}": "这些技能是训练之后新增或改动的：{names}"
its reply was cut off: 它的回复被截断了
it sees no skill for this: 它认为没有合适的技能
the skill that it picked is not on offer: 它选中的技能不在可用之列
"it finds no {key} for {name}": "它没找到 {name} 需要的 {key}"
it sees several calls, and only one is allowed: 它认为需要多个调用，但只允许一个
"it is only {share} sure": "它只有 {share} 的把握"
