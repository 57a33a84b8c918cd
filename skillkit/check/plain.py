"""Any Python value as plain JSON data that keeps its meaning."""

import dataclasses
import math
from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import date, time
from decimal import Decimal
from enum import Enum
from typing import Any

MAX_ROWS = 1000
MAX_DEPTH = 100


def plain(value: Any, decimal: Callable[[Decimal], Any] = str, inside: tuple[int, ...] = ()) -> Any:
    """Dates become ISO text, decimals exact text, sets lists, and tables records."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float):
        words = {math.inf: "Infinity", -math.inf: "-Infinity"}
        return float(value) if math.isfinite(value) else words.get(value, "NaN")
    if isinstance(value, Decimal):
        return decimal(value)
    if id(value) in inside or len(inside) > MAX_DEPTH:
        return "<circular or too deeply nested>"
    inside = (*inside, id(value))
    if isinstance(value, list):
        return [plain(item, decimal, inside) for item in value]
    if isinstance(value, Mapping):
        keys = [k if isinstance(k, str) else str(plain(k, str, inside)) for k in value]
        items = [plain(item, decimal, inside) for item in value.values()]
        if len(set(keys)) < len(keys):  # such as 1 and "1": an object would lose one
            return [list(pair) for pair in zip(keys, items, strict=True)]
        return dict(zip(keys, items, strict=True))
    return plain(_simpler(value), decimal, inside)


def _simpler(value: Any) -> Any:
    """One step nearer to JSON. Libraries are known by their methods, so none is imported."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, str | int):
        return str(value) if isinstance(value, str) else int(value)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes | bytearray):
        try:
            return value.decode("utf-8")
        except UnicodeDecodeError:
            return f"<{len(value)} bytes of binary data>"
    if isinstance(value, type):
        return str(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "model_dump"):  # pydantic
        return value.model_dump()
    if hasattr(value, "_asdict"):  # a named tuple
        return value._asdict()
    if hasattr(value, "iloc"):  # pandas
        return _table(value if value.ndim == 2 else value.to_frame(value.name or "value"))
    if hasattr(value, "tolist"):  # numpy, whose finest dates would come out as integers
        is_time = getattr(getattr(value, "dtype", None), "kind", "") in ("M", "m")
        return (value.astype(str) if is_time else value).tolist()
    if hasattr(value, "keys") and hasattr(value, "__getitem__"):  # sqlite3.Row
        return dict(value)
    if isinstance(value, set | frozenset):  # in the same order on every run
        return sorted(value, key=lambda v: (0, v) if isinstance(v, int | float) else (1, str(v)))
    if isinstance(value, Collection):
        return list(value)
    if isinstance(value, Iterator) or str(value) == object.__repr__(value):
        return f"<{type(value).__name__} object>"  # its address would tell the model nothing
    return str(value)


def _table(frame: Any) -> Any:
    head = frame.head(MAX_ROWS)
    is_numbered = list(head.index) == list(range(len(head)))
    if any(head.index.names) or not is_numbered:  # the labels are data too
        head = head.reset_index(allow_duplicates=True)
    rows = head.to_dict("records") if head.columns.is_unique else head.to_dict("split", index=False)
    if len(frame) <= MAX_ROWS:
        return rows
    return {"note": f"Only the first {MAX_ROWS} of {len(frame)} rows.", "rows": rows}
