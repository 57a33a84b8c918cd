# The lines of a registry's repr.
"Registry of {count} skills": "注册中心：{count} 个技能"
"  {file} is held: {review}": "  {file} 被扣下：{review}"
"  {file}, version {live} of {count}: {names}": "  {file}，第 {live} 版（共 {count} 版）：{names}"
