"""Type hints as a JSON Schema, and checked JSON as the Python objects that they ask for."""

import json
from contextlib import suppress
from enum import Enum
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin

from skillkit.define.docstring import read_docstring
from skillkit.define.schema import compact
from skillkit.define.signature import Parameter, Signature
from skillkit.errors import DefinitionError
from skillkit.record import Json

PLAIN = (str, int, float, bool, NoneType, list, dict, Any, Union, UnionType)


class Hints:
    """The types of a function's parameters. Pydantic does the work."""

    def __init__(self, signature: Signature) -> None:
        self.signature = signature
        self.types = {name: signature.hint(p) for name, p in signature.parameters.items()}
        # Plain types can't be refused, so pydantic, which is slow to import, can wait for them.
        defaults = (parameter.default for parameter in signature.parameters.values())
        if all(map(_is_plain, self.types.values())) and not any(map(_is_field, defaults)):
            return
        try:
            self.schema  # noqa: B018
        except Exception as error:
            for name in self.types:  # find the one to blame
                self._check(name)
            raise DefinitionError(f"{signature.name}: {error}") from None

    def _check(self, name: str) -> None:
        try:
            compact(self._adapt([name]).json_schema())
        except Exception as error:
            raise DefinitionError(
                f"{self.signature.name}: a model can't write the parameter {name!r} of type "
                f"{self.types[name]!r} as JSON. Change its type, or give it a value with "
                f"functools.partial. ({str(error).splitlines()[0]})"
            ) from None

    def _adapt(self, names: list[str]) -> Any:
        from pydantic import TypeAdapter
        from typing_extensions import TypedDict

        fields = {}  # of a TypedDict, which unlike a model reserves no names
        for name in names:
            hint, default = self.types[name], self.signature.parameters[name].default
            if _is_field(default):
                hint = Annotated[hint, default]
            elif default is not Parameter.empty:
                hint = NotRequired[hint]
            fields[name] = hint
        return TypeAdapter(TypedDict("Arguments", fields))  # type: ignore[operator]

    @cached_property
    def adapter(self) -> Any:
        return self._adapt(list(self.types))

    @cached_property
    def schema(self) -> Json:
        schema = compact(self.adapter.json_schema())
        _, notes = read_docstring(self.signature.doc)
        properties = schema.pop("properties")
        for name in properties.keys() & self.types.keys():
            hint, default = self.types[name], self.signature.parameters[name].default
            parts = (hint, *get_args(hint)) if NoneType in get_args(hint) else (hint,)
            extras = [extra for part in parts for extra in getattr(part, "__metadata__", ())]
            extras += [default] if _is_field(default) else []
            texts = (e if isinstance(e, str) else getattr(e, "description", None) for e in extras)
            if description := next(filter(None, texts), notes.get(name)):
                properties[name]["description"] = description
            default = default.value if isinstance(default, Enum) else default
            if default is not None:
                with suppress(TypeError, ValueError):  # a default that isn't JSON goes unsaid
                    properties[name]["default"] = json.loads(json.dumps(default, allow_nan=False))
        return {"type": "object", "properties": properties, **schema}

    def __getstate__(self) -> Json:
        return {key: value for key, value in vars(self).items() if key != "adapter"}


def _is_plain(hint: Any) -> bool:
    if get_origin(hint) is Literal:
        return all(type(choice) in PLAIN for choice in get_args(hint))
    return (get_origin(hint) or hint) in PLAIN and all(map(_is_plain, get_args(hint)))


def _is_field(default: Any) -> bool:
    """Whether a default is `pydantic.Field(...)`, told without importing pydantic."""
    return type(default).__module__ == "pydantic.fields"
