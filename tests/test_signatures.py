"""Every kind of Python function becomes a skill, or is refused by name."""

import asyncio
import functools
import inspect
import json
import pickle
import sqlite3
import subprocess
import sys
import warnings
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from typing import Annotated, Literal
from uuid import UUID, uuid4

import cloudpickle
import pytest
from pydantic import BaseModel, Field

import skillkit
from skillkit import Call, Caller, CallError, DefinitionError, execute, skill
from skillkit.check.arguments import check_arguments
from skillkit.define.skill import as_skill


def run(function, caller=None, /, **arguments):
    made = as_skill(function)
    return made.invoke(check_arguments(made, arguments).values, caller)


def properties(function):
    return as_skill(function).parameters["properties"]


class Size(Enum):
    SMALL = "s"
    LARGE = "l"


class Address(BaseModel):
    city: str


@dataclass
class Line:
    size: Size
    to: Address


class Node(BaseModel):
    title: str
    children: list["Node"] = []


@skill
def double(n: int) -> int:
    """Double a number.

    It may be negative.

    Args:
        n: The number.
    """
    return 2 * n


def test_a_skill_is_still_a_function_and_a_write_unless_declared():
    assert double(4) == 8
    assert (double.kind, double.timeout) == ("write", 15)
    assert skill(kind="read")(double.function).timeout == 8
    assert double.definition["function"] == {
        "name": "double",
        "description": "Double a number.\n\nIt may be negative.",
        "parameters": {
            "type": "object",
            "properties": {"n": {"type": "integer", "description": "The number."}},
            "required": ["n"],
        },
    }


def test_postponed_annotations():
    def f(mode: "Literal['a', 'b']", n: "Annotated[int, Field(le=5)]") -> "Unknown": ...  # noqa: F821

    assert properties(f)["mode"]["enum"] == ["a", "b"]
    assert properties(f)["n"]["maximum"] == 5


def test_an_unquoted_name_that_only_a_type_checker_imports():
    def find(n: int, who: kit.Caller) -> Order | None:  # noqa: F821
        return n

    def pay(order: list[Order]): ...  # noqa: F821

    assert list(properties(find)) == ["n"]
    assert execute([find], Call("find", {"n": 2}), Caller("ann")).result == 2
    with pytest.raises(DefinitionError, match=r"Order.*'order'"):
        skill(pay)


@pytest.mark.parametrize("name", skillkit.__all__)
def test_an_editor_can_read_each_public_signature(name):
    if inspect.isfunction(found := getattr(skillkit, name)) or "__init__" in vars(found):
        assert inspect.signature(found).parameters


def test_a_local_type_is_found_while_its_scope_lasts_and_named_after():
    def make(decorate):
        class Box(BaseModel):
            width: int

        def f(box: "Box"):
            return box.width

        return decorate(f)

    assert run(make(skill), box={"width": 3}) == 3
    with pytest.raises(DefinitionError, match=r"'Box'.*'box'"):
        skill(make(lambda f: f))


def test_nullable_is_not_optional():
    def f(note: str | None, extra: str | None = None):
        return note, extra

    assert run(f, note=None) == (None, None)
    with pytest.raises(CallError, match="note is required"):
        run(f, extra="x")


def test_enums_models_and_dataclasses_arrive_as_instances_at_any_depth():
    def f(lines: list[Line], size: Size = Size.SMALL):
        return lines, size

    lines = [{"size": "l", "to": {"city": "杭州"}}]
    assert run(f, lines=lines, size="l") == ([Line(Size.LARGE, Address(city="杭州"))], Size.LARGE)
    assert properties(f)["size"] == {"enum": ["s", "l"], "type": "string", "default": "s"}
    assert "$" not in json.dumps(as_skill(f).parameters)


def test_a_recursive_model_keeps_its_reference():
    def f(tree: Node, to: Address | None = None):
        return tree.children[0].children[0].title

    assert list(as_skill(f).parameters["$defs"]) == ["Node"]
    leaf = {"title": "c"}
    assert run(f, tree={"title": "a", "children": [{"title": "b", "children": [leaf]}]}) == "c"


def test_bounds_are_shown_and_enforced():
    def f(n: Annotated[int, "copies", Field(ge=1, le=5)], m: int = Field(..., gt=0)):
        return n, m

    assert properties(f)["n"] == {
        "type": "integer", "minimum": 1, "maximum": 5, "description": "copies",
    }  # fmt: skip
    assert as_skill(f).parameters["required"] == ["n", "m"]
    assert run(f, n=5, m=1) == (5, 1)
    with pytest.raises(CallError, match=r"n: .*5; m: .*0"):
        run(f, n=6, m=0)


def test_an_optional_annotated_parameter_keeps_its_description():
    def f(n: Annotated[int, "copies"] | None = None): ...

    assert properties(f)["n"]["description"] == "copies"


def test_a_default_factory_runs_each_time_and_a_field_is_never_passed():
    @skill
    def f(seen: list[str] = Field(default_factory=list), n: int = Field(3)):  # noqa: B008
        seen.append("x")
        return seen, n

    assert run(f) == run(f) == (["x"], 3)
    assert not f.parameters.get("required")


def test_a_default_that_is_not_json_is_left_out():
    fixed, missing = uuid4(), object()

    def f(ref: UUID = fixed, limit: float = float("inf"), other=missing):
        return ref, other

    assert not any("default" in each for each in properties(f).values())
    assert run(f) == (fixed, missing)


def test_no_parameter_name_is_reserved():
    def f(self: int, title: int, type: int, model_config: int, model_dump: int, schema: int,
          json: int, _id: int, values: int, caller: int, properties: int):  # fmt: skip
        return self + title + type + model_config + model_dump + schema + json + _id + values

    with warnings.catch_warnings(action="error"):
        names = list(properties(f))
        assert len(names) == 11
        assert run(f, **dict.fromkeys(names, 1)) == skill(f)(**dict.fromkeys(names, 1)) == 9


def test_methods():
    class Shop:
        def __init__(self, stock):
            self.stock = stock

        def plain(self, item: str):
            return self.stock[item]

        @skill(kind="read")
        def marked(self, item: str):
            return self.stock[item]

    one, two = Shop({"a": 1}), Shop({"a": 2})
    assert [run(f, item="a") for f in (one.plain, one.marked, two.marked)] == [1, 1, 2]
    assert (two.marked("a"), two.marked.kind, list(properties(two.marked))) == (2, "read", ["item"])
    for unbound in (Shop.plain, Shop.marked):
        with pytest.raises(DefinitionError, match="self"):
            as_skill(unbound)


def test_positional_only_and_variadics():
    def f(a: int, b: int = 2, c: int = 3, /, *args, d: int, **kwargs):
        return a, b, c, d

    assert list(properties(f)) == ["a", "b", "c", "d"]
    assert run(f, a=1, c=5, d=4) == (1, 2, 5, 4)
    with pytest.raises(CallError, match="e is unknown"):
        run(f, a=1, d=4, e=0)


def test_a_partial_hides_what_it_binds():
    def look_up(db: sqlite3.Connection, item: str, token: str = ""):
        """Find an item."""
        return db, item, token

    made = skill(functools.partial(look_up, "db", token="secret"))
    assert (made.name, made.description) == ("look_up", "Find an item.")
    assert "secret" not in json.dumps(made.definition)
    assert run(made, item="a") == ("db", "a", "secret")
    with pytest.raises(CallError, match="token is unknown"):
        run(made, item="a", token="mine")
    with pytest.raises(DefinitionError, match="parameter 'db'"):
        skill(look_up)


def test_a_callable_object():
    class Greeter:
        """Greet someone."""

        def __call__(self, name: "str"):
            return f"Hi {name}"

    made = skill(Greeter())
    assert (made.name, made.description, run(made, name="A")) == (
        "Greeter",
        Greeter.__doc__,
        "Hi A",
    )


def wrapped(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


def test_a_wrapped_async_function_runs_even_inside_an_event_loop():
    @wrapped
    async def f(n: int):
        return n + 1

    async def cell():
        return execute([f], Call("f", {"n": "1"})).result

    assert asyncio.run(cell()) == 2


def test_a_generator_is_collected():
    def f(n: int):
        yield from range(n)

    assert execute([f], Call("f", {"n": 3})).content == "[0, 1, 2]"


def test_wrapping_a_skill_keeps_its_guards():
    guarded = skill(double, permission="maths", approval=True)
    for again in (wrapped(guarded), functools.partial(guarded)):
        assert (as_skill(again).permission, as_skill(again).approval) == ("maths", True)
    assert double.permission is None


def test_no_annotation_takes_any_json_unchanged():
    def f(x):
        return x

    assert properties(f) == {"x": {}}
    assert [run(f, x=x) for x in ("1", 1, None, {"a": [1]})] == ["1", 1, None, {"a": [1]}]


def test_bare_lists_and_tuples():
    def f(items: list, point: tuple[int, str]):
        return point

    assert all("items" in each for each in properties(f).values())
    assert run(f, items=[], point=["1", "2"]) == (1, "2")
    for point in ([1], [1, "a", 3], [1, 2]):
        with pytest.raises(CallError, match="point"):
            run(f, items=[], point=point)


def test_a_name_that_providers_refuse():
    def 查库存(货号: str):
        return 货号

    for function in (查库存, lambda x: x):
        with pytest.raises(DefinitionError, match="name="):
            skill(function)
    assert run(skill(查库存, name="stock"), 货号="A") == "A"


@pytest.mark.parametrize(
    "doc",
    [
        "Do it.\n\n    Args:\n        x (int): First.\n            More.\n    ",
        "Do it.\n    Args:\n        x: First.\n            More.\n    Returns:\n        Sum.\n",
        "Args:\n        x: First.\n            More.\n    ",
        "Args:\n        x: First.\n            More.\n\n    Returns:\n        Sum.\n    ",
        "\n    Args:\n        x: First.\n            More.\n    ",
        "Do it.\n\n    Parameters\n    ----------\n    x : int\n        First.\n        More.\n",
        "Do it.\n\n    Other Parameters\n    ----------------\n    x : int\n        First.\n"
        "        More.\n",
        "Do it.\n\n    :param int x: First.\n        More.\n    ",
        "Do it.\n\n    :keyword x: First.\n        More.\n    ",
        "Do it.\n\n    Keyword Args:\n        x: First.\n            More.\n    ",
        "Do it.\n\n    Keyword Args:\n        x: First.\n            More.\n\n"
        "    Args:\n        y: Second.\n",
        "Do it.\n\n    Args:\n        y: Second.\n\n"
        "    Keyword Arguments:\n        x: First.\n            More.\n",
        "Do it.\n\n    参数：\n        x：First.\n            More.\n    返回：\n        和\n",
    ],
)
def test_docstring_styles(doc):
    def f(x: int, y: int): ...

    f.__doc__ = doc
    assert skill(f).description == ("Do it." if "Do it." in doc else "")
    assert properties(f)["x"]["description"] == "First.\nMore."
    assert properties(f)["y"].get("description") == ("Second." if "Second." in doc else None)


def test_dates_decimals_ids_and_sets_are_parsed():
    def f(day: date, at: datetime, price: Decimal, ref: UUID, tags: set[int]):
        return day, at, str(price), ref, tags

    ref = uuid4()
    good = {"day": "2025-02-03", "at": "2025-02-03T04:05:06", "price": "1.10"}
    good |= {"ref": str(ref), "tags": [1]}
    assert run(f, **good) == (date(2025, 2, 3), datetime(2025, 2, 3, 4, 5, 6), "1.10", ref, {1})
    bad = [("day", "2025-02-30"), ("day", "86400"), ("at", "20250203"), ("at", 1700000000)]
    for name, value in [*bad, ("at", "2025-02-03"), ("price", "NaN"), ("ref", "x")]:
        with pytest.raises(CallError, match=name):
            run(f, **good | {name: value})


@pytest.mark.parametrize("hint", [Caller, "Caller", Caller | None, Annotated[Caller, "who"]])
def test_the_caller_is_filled_in_and_cannot_be_forged(hint):
    def f(who: hint, n: int):
        return who.id

    assert list(properties(f)) == ["n"]
    assert run(f, Caller("ann"), n=1) == "ann"
    with pytest.raises(CallError, match="who is unknown"):
        run(f, Caller("ann"), n=1, who={"id": "root"})
    with pytest.raises(CallError, match="who is asking"):
        run(f, n=1)


def test_one_permission_as_a_string_is_not_searched_as_text():
    assert "order" not in Caller("ann", "orders.read").permissions


@pytest.mark.parametrize(
    "options",
    [
        {"kind": "reed"},
        {"timeout": 0},
        {"timeout": "5"},
        {"permision": "x"},
        {"permission": ["a"]},
        {"approval": "no"},
        {"rules": ["x"]},
        {"synonyms": {"m": {"two": 2}}},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(DefinitionError, match=next(iter(options))):
        skill(double.function, **options)


def test_skills_can_be_sent_to_another_process():
    @skill
    def local(size: Size, n: int = Field(2, gt=0)):
        return size.value * n

    run(local, size="s")
    assert run(pickle.loads(cloudpickle.dumps(local)), size="l") == "ll"
    assert pickle.loads(pickle.dumps(double)) is double


def test_defining_a_plain_skill_imports_nothing_heavy():
    code = (
        "import sys, skillkit\n"
        "@skillkit.skill\n"
        "def f(a: list[str], b: float | None = None): 'Do it.'\n"
        "print({'pydantic', 'jsonschema', 'yaml', 'httpx2', 'asyncio'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
