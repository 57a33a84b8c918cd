"{first} and {both}": "{first} 和 {both}"
