"""What a Python function says about itself: its parameters, their types and its docstring."""

import inspect
import json
import re
from annotationlib import Format
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cached_property, partial
from types import NoneType, SimpleNamespace
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints

import docstring_parser

from skillkit.define.caller import Caller
from skillkit.define.schema import inline_refs, map_children
from skillkit.errors import DefinitionError
from skillkit.record import Json

Parameter = inspect.Parameter
PLAIN = (str, int, float, bool, NoneType, list, dict, Any, Union)
SHAPE = {"type", "enum", "const", "format", "required", "$ref", "$defs", "anyOf", "allOf"}
SHAPE |= {"properties", "patternProperties", "additionalProperties", "items", "prefixItems"}
# Spellings that people use and the parser doesn't know. It keeps one section of each title.
RESPELLINGS = {
    r"^(Args|参数) *[:：] *$": "Args:",
    r"^Keyword Arg(ument)?s:$": "Params:",
    r"^Other Parameters:$": "Attributes:",
    r"^(Returns?|返回值?) *[:：] *$": "Returns:",
    r"^( +[A-Za-z_]\w*(?: ?\(.*?\))?)：": r"\1: ",
}


def layers(function: Any) -> Iterator[Any]:
    """The function, then whatever it wraps, through partials and decorators."""
    while function is not None:
        yield function
        is_partial = isinstance(function, partial)
        function = function.func if is_partial else getattr(function, "__wrapped__", None)


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    """An annotation may name something that only a type checker imports. That is no error yet."""
    return inspect.signature(function, annotation_format=Format.FORWARDREF)


class Signature:
    """A function's parameters, sorted into those that the model fills and those that we do."""

    def __init__(self, function: Callable[..., Any]) -> None:
        *wrappers, inner = layers(function)
        self.name: str = getattr(function, "__name__", "") or getattr(
            inner, "__name__", type(inner).__name__
        )
        self.inner = inner if inspect.isroutine(inner) or inspect.isclass(inner) else inner.__call__
        docs = (getattr(f, "__doc__", None) for f in (*wrappers, self.inner, inner))
        self.doc: str = next((doc for doc in docs if doc and doc != partial.__doc__), "")
        try:
            found = list(signature_of(function).parameters.values())
        except (TypeError, ValueError) as error:
            raise DefinitionError(f"Can't read the parameters of {self.name}: {error}") from None
        owner = getattr(self.inner, "__qualname__", "").rpartition(".")[0]
        in_class = bool(owner) and not owner.endswith("<locals>")
        self.unbound = in_class and bool(found) and found[0].name in ("self", "cls")
        self.bound = {key for f in wrappers if isinstance(f, partial) for key in f.keywords}
        self.takes_any = any(p.kind is p.VAR_KEYWORD for p in found)
        self.only_by_name = self.takes_any and len(found) == 1
        self.positional = [p for p in found[self.unbound :] if p.kind is p.POSITIONAL_ONLY]
        named = [
            p
            for p in found[self.unbound :]
            if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD) and p.name not in self.bound
        ]
        self.callers = {p.name: p for p in named if self._is_caller(p)}
        self.parameters = {p.name: p for p in named if p.name not in self.callers}

    def hint(self, parameter: Parameter) -> Any:
        """A parameter's type, even if it is written as a string."""
        written = Any if parameter.annotation is Parameter.empty else parameter.annotation
        if isinstance(written, type):
            return written
        holder = SimpleNamespace(__annotations__={"it": written})
        module = getattr(self.inner, "__globals__", None)
        module = module or getattr(inspect.getmodule(self.inner), "__dict__", {})
        try:
            return get_type_hints(holder, module, self._scope(), include_extras=True)["it"]
        except Exception as error:  # an annotation can be any expression
            raise DefinitionError(
                f"{self.name}: can't resolve the type {written!r} of the parameter "
                f"{parameter.name!r} ({error}). Define or import it at the top of the module."
            ) from None

    def _scope(self) -> Json:
        """The local names around the function's definition, if that code is still running."""
        qualname = getattr(self.inner, "__qualname__", "")
        names: Json = {}
        frame = inspect.currentframe() if "." in qualname else None
        while frame := frame and frame.f_back:
            if qualname.startswith(frame.f_code.co_qualname + "."):
                names = {**frame.f_locals, **names}
        return names

    def _is_caller(self, parameter: Parameter) -> bool:
        try:
            hint = self.hint(parameter)
        except DefinitionError:  # perhaps imported only for a type checker
            return bool(re.search(r"\bCaller\b", str(parameter.annotation)))
        if get_origin(hint) is Annotated:
            hint = get_args(hint)[0]
        if NoneType in get_args(hint):
            hint = next((part for part in get_args(hint) if part is not NoneType), hint)
        return isinstance(hint, type) and issubclass(hint, Caller)

    def takes(self, name: str) -> bool:
        """Whether the model may give the function a value of this name."""
        is_ours = name in self.callers or name in self.bound
        return name in self.parameters or (self.takes_any and not is_ours)

    def check_fits(self, name: str, schema: Json) -> None:
        """Refuse a schema that would lead to calls which this function can't take."""
        properties, required = schema.get("properties", {}), schema.get("required", ())
        faults = [
            f"the function takes no {key!r} from the model"
            for key in properties
            if not self.takes(key)
        ]
        for key, parameter in self.parameters.items():
            if parameter.default is not Parameter.empty:
                continue
            if key not in properties:
                faults.append(f"the schema has no {key!r}")
            elif key not in required and not has_default(properties[key]):
                faults.append(f"{key!r} is optional in the schema but has no default")
        if faults:
            raise DefinitionError(
                f"The schema of {name} ({', '.join(properties)}) doesn't match the function "
                f"{self.name}({', '.join(self.parameters)}): {'; '.join(faults)}."
            )


def has_default(schema: Any) -> bool:
    return isinstance(schema, dict) and "default" in schema


class Hints:
    """The types of a function's parameters. Pydantic does the work."""

    def __init__(self, signature: Signature) -> None:
        self.signature = signature
        self.types = {name: signature.hint(p) for name, p in signature.parameters.items()}
        # Importing pydantic takes longer than all of skillkit. Plain types are always valid, so
        # their schema can wait until it is first used.
        defaults = (parameter.default for parameter in signature.parameters.values())
        if all(map(_is_plain, self.types.values())) and not any(map(_is_field, defaults)):
            return
        try:
            self.schema  # noqa: B018
        except Exception as error:
            for name in self.types:  # find the parameter that caused it
                self._check(name)
            raise DefinitionError(f"{signature.name}: {error}") from None

    def _check(self, name: str) -> None:
        try:
            self._adapt([name]).json_schema()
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
        schema = inline_refs(_tidy(self.adapter.json_schema()))
        _, notes = read_docstring(self.signature.doc)
        properties = schema.pop("properties")
        for name in properties.keys() & self.types.keys():
            hint, default = self.types[name], self.signature.parameters[name].default
            if description := _description(hint, default) or notes.get(name):
                properties[name]["description"] = description
            default = default.value if isinstance(default, Enum) else default
            if default is not None:
                with suppress(TypeError, ValueError):  # a default that isn't JSON is left out
                    properties[name]["default"] = json.loads(json.dumps(default, allow_nan=False))
        return {"type": "object", "properties": properties, **schema}

    def shape(self) -> Json:
        """The schema with only its types and keys. Pydantic itself checks bounds and patterns."""
        shape: Json = _shape(self.schema)
        return shape

    def __getstate__(self) -> Json:
        return {key: value for key, value in vars(self).items() if key != "adapter"}


def _description(hint: Any, default: Any) -> str | None:
    """The text in `Annotated[int, "text"]` or in `Field(description="text")`."""
    parts = (hint, *get_args(hint)) if NoneType in get_args(hint) else (hint,)
    extras = [extra for part in parts for extra in getattr(part, "__metadata__", ())]
    extras += [default] if _is_field(default) else []
    texts = (e if isinstance(e, str) else getattr(e, "description", None) for e in extras)
    return next(filter(None, texts), None)


def _tidy(schema: Any) -> Any:
    """Titles only cost tokens, and some providers refuse an array without `items`."""
    if not isinstance(schema, dict):
        return schema
    schema = {key: value for key, value in schema.items() if key not in ("title", "discriminator")}
    if schema.get("type") == "array":
        schema.setdefault("items", {})
    return map_children(schema, lambda child, _: _tidy(child))


def _shape(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    shape = {key: value for key, value in schema.items() if key in SHAPE}
    if "oneOf" in schema:  # without their bounds, two branches may both fit
        shape["anyOf"] = schema["oneOf"]
    if shape.get("properties"):  # pydantic would drop an unknown key without a word
        shape.setdefault("additionalProperties", False)
    return map_children(shape, lambda child, _: _shape(child))


def _is_plain(hint: Any) -> bool:
    if get_origin(hint) is Literal:
        return all(type(choice) in PLAIN for choice in get_args(hint))
    return (get_origin(hint) or hint) in PLAIN and all(map(_is_plain, get_args(hint)))


def _is_field(default: Any) -> bool:
    """Whether a default is `pydantic.Field(...)`, found out without importing pydantic."""
    return type(default).__module__ == "pydantic.fields"


def read_docstring(doc: str) -> tuple[str, dict[str, str]]:
    """The description of the function, and that of each parameter."""
    text = inspect.cleandoc(doc)
    if re.match(r"(Args|Arguments|Parameters|参数)[:：]\n\S", text):  # cleandoc lost the indent
        text = re.sub(r"\n(?!(Returns|Raises|Yields):\n)", "\n    ", text)
    for pattern, spelling in RESPELLINGS.items():
        text = re.sub(pattern, spelling, text, flags=re.MULTILINE)
    parsed = docstring_parser.parse("\n" + text)
    notes = {
        name.strip(): entry.description.strip()
        for entry in parsed.params
        for name in entry.arg_name.split(",")
        if entry.description
    }
    return (parsed.description or "").strip(), notes
