"{first} and {count} more": "{first}（另有 {count} 个）"
