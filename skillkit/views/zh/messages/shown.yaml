"a long {kind}": "一个很长的 {kind}"
"this {kind}": "这个 {kind}"
