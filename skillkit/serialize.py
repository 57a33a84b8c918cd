"""Turn any Python value into JSON data or text that keeps its meaning."""

import base64
import dataclasses
import hashlib
import json
import math
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from datetime import date, time
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import Any

from skillkit.errors import DefinitionError

MAX_ROWS = 1000
MAX_DEPTH = 100
MAX_REPEATS = 100_000  # how many items may be written again because a result refers to them twice
IMAGE_TYPES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF": "webp"}


@dataclasses.dataclass(frozen=True, repr=False)
class Image:
    """A picture for the model. A skill returns it alone, or inside a list or a dict.

    `data` is the content of a PNG, JPEG, GIF or WebP file, which also tells the media type.
    """

    data: bytes
    media_type: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.data, bytes):
            raise DefinitionError("Image takes bytes. For a file, use Image.from_file(path).")
        kind = next(
            (kind for start, kind in IMAGE_TYPES.items() if self.data.startswith(start)), ""
        )
        if not kind and not self.media_type:
            raise DefinitionError("These bytes are not a PNG, JPEG, GIF or WebP image.")
        object.__setattr__(self, "media_type", f"image/{kind}" if kind else self.media_type)

    @classmethod
    def from_file(cls, path: str | Path) -> Image:
        return cls(Path(path).read_bytes())

    @property
    def url(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"

    def __repr__(self) -> str:
        return f"<{self.media_type}, {len(self.data)} bytes>"


def to_json(data: Any) -> str:
    """JSON text in which Chinese stays readable, which also costs a model fewer tokens."""
    return json.dumps(data, ensure_ascii=False)


def compact(data: Any) -> str:
    """The same without spaces."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def digest(data: Any, length: int = 16) -> str:
    """A short text that stands for the data. Files keep these, so it must never change."""
    return hashlib.sha256(json.dumps(data, default=str).encode()).hexdigest()[:length]


def to_text(result: Any, images: list[Image] | None = None) -> str:
    """Text stays as it is, and anything else becomes JSON. Pictures are added to `images`.

    It never raises, because the skill has already run and must not look as if it failed.
    """
    try:
        data = _Converter(str, [] if images is None else images).convert(result)
        as_is = isinstance(data, str) and not isinstance(result, float)  # "NaN" keeps its quotes
        text: str = data if as_is else to_json(data)
    except Exception as error:
        return f"<a {type(result).__name__} that can't be shown as text: {type(error).__name__}>"
    # Half of a surrogate pair, as in an undecodable file name, can't be sent as UTF-8.
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode("utf-8")


def to_data(result: Any) -> Any:
    """Like `plain`, but it never raises, and text that holds a JSON object or list is parsed."""
    text = to_text(result)
    if not isinstance(result, str) or text.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            data = json.loads(text, parse_constant=str)
            return plain(data) if isinstance(result, str) else data  # `plain` limits the depth
    return text


def plain(value: Any, decimal: Callable[[Decimal], Any] = str) -> Any:
    """JSON data: dates become ISO text, decimals exact text, sets lists, and tables records."""
    return _Converter(decimal, []).convert(value)


class _Converter:
    """One conversion. It remembers what it has met, because records may refer to each other."""

    def __init__(self, decimal: Callable[[Decimal], Any], images: list[Image]) -> None:
        self.decimal, self.images = decimal, images
        self.met: dict[int, Any] = {}  # holding each value keeps its id from being used again
        self.path: set[int] = set()
        self.repeats_left, self.has_cycle = MAX_REPEATS, False

    def convert(self, value: Any) -> Any:
        if value is None or type(value) in (str, int, bool):
            return value
        if isinstance(value, float):
            words = {math.inf: "Infinity", -math.inf: "-Infinity"}
            return float(value) if math.isfinite(value) else words.get(value, "NaN")
        if isinstance(value, Decimal):
            return self.decimal(value)
        if isinstance(value, Image):
            self.images.append(value)
            return repr(value)
        if id(value) in self.path or len(self.path) > MAX_DEPTH:
            self.has_cycle = True
            return "<circular or too deeply nested>"
        if self._is_one_repeat_too_many(value):
            return "<shown above>"
        self.path.add(id(value))
        converted = self._convert_parts(value)
        self.path.remove(id(value))
        return converted

    def _is_one_repeat_too_many(self, value: Any) -> bool:
        """Following every path through linked records would take factorial time."""
        is_record = isinstance(value, Mapping | list | tuple) or hasattr(value, "__dict__")
        if not is_record or isinstance(value, Enum):
            return False
        size = len(value) if isinstance(value, Mapping | list | tuple) else len(vars(value))
        if id(value) not in self.met:
            self.met[id(value)] = value
            self.repeats_left += 100 * size  # many rows may well share one address
            return False
        self.repeats_left -= size
        return size > 0 and (self.has_cycle or self.repeats_left < 0)

    def _convert_parts(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.convert(item) for item in value]
        if not isinstance(value, Mapping):
            return self.convert(_simpler(value))
        keys = [key if isinstance(key, str) else str(self.convert(key)) for key in value]
        items = [self.convert(item) for item in value.values()]
        if len(set(keys)) < len(keys):  # such as 1 and "1": an object would lose one
            return [list(pair) for pair in zip(keys, items, strict=True)]
        return dict(zip(keys, items, strict=True))


def _simpler(value: Any) -> Any:
    """One step nearer to JSON."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, str | type):
        return str(value)
    if isinstance(value, int):
        return int(value)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes | bytearray):
        try:
            return value.decode("utf-8")
        except UnicodeDecodeError:
            return f"<{len(value)} bytes of binary data>"
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return _simpler_object(value)


def _simpler_object(value: Any) -> Any:
    """Other libraries' types are known by their methods, so that none has to be installed."""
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
