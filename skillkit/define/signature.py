"""What a Python function says about itself: its name, its docstring and its parameters."""

import inspect
import re
from collections.abc import Callable, Iterator
from functools import partial
from types import NoneType, SimpleNamespace
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from skillkit.define.caller import Caller
from skillkit.errors import DefinitionError
from skillkit.record import Json

Parameter = inspect.Parameter


def layers(function: Any) -> Iterator[Any]:
    """The function, then whatever it wraps, through partials and decorators."""
    while function is not None:
        yield function
        is_partial = isinstance(function, partial)
        function = function.func if is_partial else getattr(function, "__wrapped__", None)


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
            found = list(inspect.signature(function).parameters.values())
        except (TypeError, ValueError, NameError) as error:
            raise DefinitionError(f"Can't read the parameters of {self.name}: {error}") from None
        owner = getattr(self.inner, "__qualname__", "").rpartition(".")[0]
        in_class = bool(owner) and not owner.endswith("<locals>")
        self.unbound = in_class and bool(found) and found[0].name in ("self", "cls")
        self.bound = {key for f in wrappers if isinstance(f, partial) for key in f.keywords}
        self.takes_any = any(p.kind is p.VAR_KEYWORD for p in found)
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

    def check_fits(self, name: str, schema: Json) -> None:
        """Refuse a schema that would lead to calls which this function can't take."""
        properties, required = schema["properties"], schema.get("required", ())
        faults = [
            f"the function takes no {key!r} from the model"
            for key in properties
            if key not in self.parameters
            and (not self.takes_any or key in self.callers or key in self.bound)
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
