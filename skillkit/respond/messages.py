import re

ERROR = re.compile(r'\{\s*"error"\s*:\s*+(?!null|false|0\b|""|\[\]|\{\})')
