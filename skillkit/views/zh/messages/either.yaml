"{first} or {either}": "{first} 或 {either}"
