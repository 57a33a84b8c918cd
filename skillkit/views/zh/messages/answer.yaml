# Why a reply is not the typed output that was asked for.
it was cut off.: 它被截断了。
it was given more than once.: 它被给出了不止一次。
"it is not one JSON value (it has {count} values).": "它不是一个 JSON 值，而是 {count} 个。"
"it is not one JSON value ({unreadable}).": "它不是一个 JSON 值（{unreadable}）。"
"{fault}.": "{fault}。"
