from skillkit.jsonl import append_line as append_line
