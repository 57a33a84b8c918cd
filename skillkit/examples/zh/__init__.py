"""The examples in Chinese: the same functions, with their text from this folder's YAML files.

Descriptions, errors and data are Chinese. Names, ids and codes such as "paid" stay as they are.
"""

import inspect
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

from skillkit import examples
from skillkit.define.skill import Function, Skill, skill
from skillkit.errors import CallError
from skillkit.examples import shop
from skillkit.examples.shop import RETURN_STEPS
from skillkit.views import language
from skillkit.views.messages import pattern_of

__all__ = ["CASES", "EXAMPLES", "RETURN_STEPS", "Shop", "calculator", "get_inventory"]

FILES = language.catalogues(Path(__file__).parent)
TEXT = {english: chinese for file in FILES.values() for english, chinese in file.items()}
TEMPLATES = [(pattern_of(english), TEXT[english]) for english in TEXT if "{" in english]


def say(value: Any) -> Any:
    """A text in Chinese, or a list or dict with each of its texts in Chinese."""
    if isinstance(value, dict):
        return {key: say(item) for key, item in value.items()}
    if isinstance(value, list):
        return [say(item) for item in value]
    if not isinstance(value, str):
        return value
    for pattern, chinese in TEMPLATES:
        if found := pattern.fullmatch(value):
            return chinese.format(**say(found.groupdict()))
    return TEXT.get(value, value)


def in_chinese(english: Skill) -> Skill:
    """The skill with Chinese descriptions, results and errors. Its options are kept."""
    function: Any = _speaking_chinese(english.function)
    parameters = [
        _described(parameter, english.parameters["properties"].get(name, {}).get("description"))
        for name, parameter in inspect.signature(english.function).parameters.items()
    ]
    function.__signature__, function.__doc__ = (
        inspect.Signature(parameters),
        say(english.description),
    )
    function.__wrapped__ = english  # so that skill() copies its options
    rules = [_speaking_chinese(rule) for rule in english.rules]
    return skill(function, description=function.__doc__, rules=rules)


def _speaking_chinese(function: Function) -> Function:
    @wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        try:
            return say(function(*args, **kwargs))
        except CallError as error:
            error.args = (say(str(error)),)
            raise

    return wrapper


def _described(parameter: inspect.Parameter, english: str | None) -> inspect.Parameter:
    """Of the descriptions in an `Annotated` type, the first is used."""
    if not english:
        return parameter
    hint = parameter.annotation
    kind, *extras = get_args(hint) if get_origin(hint) is Annotated else [hint]
    return parameter.replace(annotation=Annotated[kind, say(english), *extras])


calculator = in_chinese(examples.calculator)
get_inventory = in_chinese(examples.get_inventory)
EXAMPLES = [calculator, get_inventory]

CASES = Path(__file__).with_name("shop_cases.jsonl")  # model-labelled
SHOP_TEXT = ["products.name", "customers.city", "addresses.address", "orders.address"]
SHOP_TEXT += ["scans.place", "reviews.text", "returns.reason", "repairs.problem", "tickets.subject"]


class Shop(shop.Shop):
    """A fresh shop, in Chinese."""

    def __init__(self) -> None:
        super().__init__()
        self.skills = [in_chinese(each) for each in self.skills]
        self.db.connection.create_function("say", 1, say)
        for table, column in (name.split(".") for name in SHOP_TEXT):
            self.db.run(f"UPDATE {table} SET {column} = say({column})")


TWINS: list[tuple[Any, Any]] = [
    (examples.calculator, calculator),
    (examples.get_inventory, get_inventory),
    (examples.EXAMPLES, EXAMPLES),
    (shop.Shop, Shop),
    (shop.CASES, CASES),
]


def in_edition[T](english: T) -> T:
    """An example in the language of the lesson that is running, for its checks and widgets."""
    chinese: T = next(twin for original, twin in TWINS if original is english)
    return chinese if language.current == "zh" else english
