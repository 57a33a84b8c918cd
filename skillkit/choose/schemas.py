"""Walk through the parts of a JSON Schema."""

from collections.abc import Iterator
from typing import Any

from skillkit.define.schema import MANY, NAMED, ONE
from skillkit.record import Json


def subschemas(schema: Any, path: str = "") -> Iterator[tuple[str, Json]]:
    """The schema and every schema inside it, each with a path such as `address.city`."""
    if not isinstance(schema, dict):  # `true` is a schema too
        return
    yield path, schema
    for key, value in schema.items():
        if key in NAMED:
            for name, part in value.items():
                yield from subschemas(part, f"{path}.{name}" if path else name)
        elif key in MANY:
            for part in value:
                yield from subschemas(part, path)
        elif key in ONE:
            yield from subschemas(value, f"{path}[]")
