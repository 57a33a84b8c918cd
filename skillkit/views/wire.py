"""A request or a reply as JSON with one message or skill to a line, and of a bounded size."""

import re
from collections.abc import Callable, Iterator

from skillkit.record import Json
from skillkit.views.language import tr
from skillkit.views.text import as_json, clip

LONGEST_LINE = 4_000
LONGEST_TEXT = 12_000
IMAGE_BYTES = re.compile(r"(?<=;base64,)[\w+/=]{100,}")


def json_lines(body: Json, redact: Callable[[str], str] = str) -> str:
    kept, size = [], 0
    for line in _lines({key: value for key, value in body.items() if key != "inside"}):
        kept.append(clip(redact(IMAGE_BYTES.sub("…", line)), LONGEST_LINE))
        if (size := size + len(kept[-1])) > LONGEST_TEXT:
            return "\n".join([*kept, tr("… (the rest is in run.rounds)")])
    return "\n".join(kept)


def request_text(request: Json, before: Json, redact: Callable[[str], str] = str) -> str:
    """The whole request. A long one leaves out what it repeats from the request before."""
    if len(whole := json_lines(request, redact)) <= LONGEST_TEXT // 2:
        return whole
    return json_lines(
        {key: _new_part(value, before.get(key)) for key, value in request.items()}, redact
    )


def _new_part(now: object, before: object) -> object:
    if (
        isinstance(now, list)
        and isinstance(before, list)
        and before
        and now[: len(before)] == before
    ):
        return [tr("… {count} as in the request before", count=len(before)), *now[len(before) :]]
    return now


def _lines(body: Json) -> Iterator[str]:
    yield "{"
    for place, (key, value) in enumerate(body.items(), 1):
        comma = "," if place < len(body) else ""
        if isinstance(value, list) and value:
            yield f"  {as_json(key)}: ["
            for number, item in enumerate(value, 1):
                yield f"    {as_json(item)}{',' if number < len(value) else ''}"
            yield f"  ]{comma}"
        else:
            yield f"  {as_json(key)}: {as_json(value)}{comma}"
    yield "}"
