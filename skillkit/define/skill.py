"""A skill: a function, what the model is told about it, and the rules for running it."""

import copy
import inspect
import pkgutil
import sys
import threading
from collections.abc import Callable
from contextvars import ContextVar, copy_context
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import cached_property, partial
from types import CodeType, MethodType
from typing import Any, Literal, overload

from skillkit.define.caller import Caller, as_names
from skillkit.define.dialects import normalize
from skillkit.define.options import TIME_LIMIT, check_options
from skillkit.define.signature import (
    Hints,
    Parameter,
    Signature,
    has_default,
    layers,
    read_docstring,
)
from skillkit.errors import CallError, DefinitionError
from skillkit.record import Json
from skillkit.serialize import digest, to_json

Function = Callable[..., Any]
BUILT_IN = SEARCH, READ_RESULT = "search_skills", "read_result"  # an agent adds these itself
TIMEOUTS = {"read": 8.0, "write": 15.0}
# While a composite skill runs, its calls to other skills go through this.
CHECKED_CALL: ContextVar[Function | None] = ContextVar("checked_call", default=None)
# The guarded skills inside running composites. A new thread has no CHECKED_CALL to check them.
GUARDED_PARTS: list[Skill] = []


@dataclass(eq=False, repr=False)
class Skill:
    """One thing that a model may ask for. Make it with `@skill` or `Skill.from_dict`."""

    function: Function
    _: KW_ONLY
    name: str = ""
    description: str = None  # type: ignore[assignment]  # the docstring's, unless given
    schema: Json | None = None  # the parameters as written; without it, type hints decide
    kind: Literal["read", "write"] = "write"
    timeout: float = None  # type: ignore[assignment]  # the kind's, unless given
    idempotent: bool = False  # doing this write twice is the same as once, so it may be retried
    repeatable: bool = False  # the same write may be wanted twice, as in "add one more"
    retry_delays: tuple[float, ...] = (2, 4)
    domain: str = ""
    keywords: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    succeeded: Callable[[Any], Any] | None = None  # judges its result, for skills that require it
    related: tuple[str, ...] = ()  # skills that a router offers once this one was called
    permission: str | None = None
    allow: Callable[[Any, Json], Any] | None = None
    rules: tuple[Callable[[Json], Any], ...] = ()
    approval: bool | Callable[[Json], Any] = False
    sensitive: tuple[str, ...] = ()
    synonyms: dict[str, Json] = field(default_factory=dict)
    summarize: Callable[[Any], Any] | None = None
    whole: bool = False  # the result is never cut, nor trimmed from the history
    strict: bool = False  # ask the provider to keep to the schema
    version: str = ""  # change it to cancel the approvals that are waiting
    returns: Json | None = None
    error_handling: Json = field(default_factory=dict)
    runner: Function | None = None  # set by `composite`, to run the function under its checks

    def __post_init__(self) -> None:
        self.signature = signature = Signature(self.function)
        self.name = str(self.name or signature.name).replace(".", "_")
        if self.description is None:
            self.description, _ = read_docstring(signature.doc)
        check_options(vars(self))
        self.timeout = self.timeout or TIMEOUTS[self.kind]
        self.keywords, self.sensitive = as_names(self.keywords), as_names(self.sensitive)
        self.requires = tuple(name.replace(".", "_") for name in as_names(self.requires))
        self.related = tuple(name.replace(".", "_") for name in as_names(self.related))
        self.rules = (self.rules,) if callable(self.rules) else tuple(self.rules)
        if self.returns is not None:
            written = {"type": self.returns} if isinstance(self.returns, str) else self.returns
            self.returns = normalize(written, f"{self.name}: return_value")
        self.hints = Hints(signature) if self.schema is None else None
        if self.schema is not None:
            signature.check_fits(self.name, self.schema)
        for name, words in self.synonyms.items():
            if name not in self.parameters["properties"] or not isinstance(words, dict):
                raise DefinitionError(
                    f"{self.name}: synonyms are {{parameter: {{word: value}}}}, which {name!r} "
                    f"is not. The parameters are {', '.join(self.parameters['properties'])}."
                )
        # So that help() and inspect see the function.
        self.__wrapped__, self.__name__, self.__doc__ = self.function, self.name, signature.doc

    @classmethod
    def from_dict(
        cls, definition: Json | str, function: Function | None = None, **options: Any
    ) -> Skill:
        """A skill from a written definition: a dict, or JSON text that may have comments."""
        from skillkit.define.definition import read_definition  # a function needs none of these

        if isinstance(definition, str):
            from skillkit.define.documents import parse_json

            definition = parse_json(definition)
        given = read_definition(definition)
        http = given.pop("http", None)
        if function is not None or http is None:
            return _make(_unimplemented if function is None else function, given | options)
        from skillkit.define.http import Service

        service = Service(given["name"], http, given["schema"])
        # The code of every HTTP skill is the same, so an approval must be tied to the request.
        version = digest([http, given.get("version")])
        return _make(service, {"kind": service.kind} | given | {"version": version} | options)

    @cached_property
    def parameters(self) -> Json:
        """The JSON Schema of the arguments."""
        if self.hints:
            return self.hints.schema
        return {"type": "object", "properties": {}, **(self.schema or {})}

    @cached_property
    def definition(self) -> Json:
        """All that the model is told, in OpenAI's spelling."""
        description, properties = self.description, dict(self.parameters["properties"])
        if self.returns:
            description = f"{description}\nReturns: {to_json(self.returns)}".strip()
        for name, words in self.synonyms.items():
            meanings = ", ".join(f"{word} means {to_json(value)}" for word, value in words.items())
            text = f"{properties[name].get('description', '')} ({meanings})".strip()
            properties[name] = properties[name] | {"description": text}
        parameters = self.parameters | {"properties": properties}
        function = {"name": self.name, "description": description, "parameters": parameters}
        return {
            "type": "function",
            "function": function | ({"strict": True} if self.strict else {}),
        }

    @cached_property
    def defaults(self) -> Json:
        """The default of each parameter in the schema, or None if it has none."""
        properties = self.parameters["properties"].items()
        return {name: part.get("default") for name, part in properties if isinstance(part, dict)}

    @property
    def implemented(self) -> bool:
        """False for a definition that came with neither a function nor a service."""
        return self.function is not _unimplemented

    @property
    def fingerprint(self) -> str:
        """Changes with the definition, an option or the code. It is the same in every process."""
        terms = [self.definition, self.function, *(getattr(self, option) for option in FIELDS)]
        return digest(_identity(terms))

    def is_open_to(self, caller: Caller | None) -> bool:
        """Whether this caller may use it. `permission` and `allow` both need a caller."""
        if caller is None:
            return self.permission is None and self.allow is None
        return self.permission is None or self.permission in caller.permissions

    def with_defaults(self, values: Json) -> Json:
        """Every value that the function will work with, including those that the model left out."""
        properties = self.parameters["properties"].items()
        in_schema = {name: part["default"] for name, part in properties if has_default(part)}
        bound = [f.keywords for f in layers(self.function) if isinstance(f, partial)]
        fixed = {name: value for keywords in reversed(bound) for name, value in keywords.items()}
        parameters = self.signature.parameters.values()
        in_code = {p.name: p.default for p in parameters if p.default is not Parameter.empty}
        return copy.deepcopy(in_schema) | fixed | in_code | values

    def invoke(self, values: Json, caller: Caller | None = None) -> Any:
        """Call the function with checked values."""
        values, signature = dict(values), self.signature
        for name, parameter in signature.callers.items():
            if caller is None and parameter.default is Parameter.empty:
                raise CallError(f"{self.name} needs to know who is asking.", check="permission")
            values[name] = parameter.default if caller is None else caller
        for name in signature.parameters.keys() - values.keys():
            declared = self.parameters["properties"].get(name)
            if signature.parameters[name].default is Parameter.empty and has_default(declared):
                values[name] = copy.deepcopy(declared["default"])
        by_position = [values.pop(p.name, p.default) for p in signature.positional]
        TIME_LIMIT.set(self.timeout)  # each call has a context of its own
        work = partial(self.function, *by_position, **values)
        return self.runner(self, work, caller) if self.runner else work()

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if args and self.signature.only_by_name:  # such as an HTTP skill, which has no `def`
            names = list(self.parameters["properties"])
            if len(args) > len(names) or kwargs.keys() & names[: len(args)]:
                raise TypeError(f"{self.name} takes {', '.join(names) or 'nothing'}, each once.")
            args, kwargs = (), dict(zip(names, args, strict=False)) | kwargs
        if checked_call := CHECKED_CALL.get():
            return checked_call(self, args, kwargs)
        is_bare_thread = (
            not copy_context() and threading.current_thread() != threading.main_thread()
        )
        if is_bare_thread and self in GUARDED_PARTS:
            raise CallError(
                f"{self.name} can't be checked in this thread. A composite must start its threads "
                "with contextvars.copy_context().run, or with asyncio.to_thread.",
                check="permission",
            )
        return self.function(*args, **kwargs)

    def __get__(self, instance: Any, owner: Any = None) -> Skill:
        """Bind a skill that was defined in a class body, as Python binds a method."""
        if instance is None or not self.signature.unbound:
            return self
        bound = object.__new__(Skill)
        method = MethodType(self.function, instance)
        vars(bound).update(vars(self), function=method, __wrapped__=method)
        bound.signature = copy.copy(self.signature)
        bound.signature.unbound = False
        return bound

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Pickle by name where a module holds the skill in its function's place."""
        module, name = getattr(self.function, "__module__", ""), self.signature.name
        if module != "__main__" and getattr(sys.modules.get(module), name, None) is self:
            return pkgutil.resolve_name, (f"{module}:{name}",)
        return super().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return f"<{self.kind} skill {self.name}({', '.join(self.parameters['properties'])})>"


FIELDS = [each.name for each in fields(Skill) if each.name != "function"]


@overload
def skill(function: Function, /, **options: Any) -> Skill: ...
@overload
def skill(**options: Any) -> Callable[[Function], Skill]: ...
def skill(function: Function | None = None, /, **options: Any) -> Any:
    """Make a function a skill: `@skill`, or `@skill(kind="read", timeout=5)`."""
    return partial(skill, **options) if function is None else _make(function, options)


def as_skill(function: Function) -> Skill:
    """The skill itself, or a skill made from a plain function."""
    made = function if isinstance(function, Skill) else skill(function)
    if made.signature.unbound:
        raise DefinitionError(f"{made.name} needs its 'self': pass your_object.{made.name}.")
    return made


def _make(function: Function, options: Json) -> Skill:
    if not callable(function):
        raise DefinitionError(f"A skill is made from a function, not from {function!r:.60}.")
    if unknown := options.keys() - FIELDS:
        raise DefinitionError(f"Unknown option {min(unknown)!r}. Use {', '.join(FIELDS)}.")
    if inner := next((f for f in layers(function) if isinstance(f, Skill)), None):
        # Wrapping a skill must keep its permission, rules or approval.
        options = {name: getattr(inner, name) for name in FIELDS} | options
    return Skill(function.function if isinstance(function, Skill) else function, **options)


def _identity(value: Any) -> Any:
    """A value as JSON for a fingerprint. An object gives only its type, as its state may change."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, dict | list | tuple):
        return [_identity(item) for item in (value.items() if isinstance(value, dict) else value)]
    if isinstance(value, set | frozenset):
        return sorted(str(_identity(item)) for item in value)
    if isinstance(value, Skill):
        return value.fingerprint
    if isinstance(value, CodeType):
        return _identity([value.co_code.hex(), value.co_names, value.co_consts])
    if isinstance(value, partial):  # a bound list or dict is left out: the skill may change it
        bound = [*value.args, *value.keywords.values()]
        return _identity([value.func, [v for v in bound if not isinstance(v, list | dict | set)]])
    if callable(value):
        functions = [f if inspect.isroutine(f) else type(f).__call__ for f in layers(value)]
        return _identity([getattr(function, "__code__", None) for function in functions])
    return type(value).__name__


def _unimplemented(**_: Any) -> None:
    message = "This skill is only a definition: it has no function and no http section to run."
    raise CallError(message, check="execution")
