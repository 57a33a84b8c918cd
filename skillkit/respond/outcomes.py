"""Tell whether a result that a skill returned, without raising, is really a failure.

`finds_nothing` goes by a result's shape, in any wording or language. `reports_failure` knows the
usual words, for results whose shape is that of a success.
"""

import inspect
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from typing import Any, Union, get_args, get_origin

from skillkit.define.signature import signature_of
from skillkit.define.skill import Skill
from skillkit.record import Json

MESSAGE_FIELDS = ("message", "msg", "detail", "reason")
ERROR_FIELD = re.compile(
    r"(is_?|has_?)?(err(ors?|no)?_?(code|message|msg)?|exception|failed|failure|not_?found|错误)",
    re.I,
)
SUCCESS_FIELD = re.compile(r"(is_?)?(ok|success(ful)?|succeeded|found|exists?|valid|成功)", re.I)
STATUS_FIELD = re.compile(r"(http_?)?(status_?(code)?|code)|状态", re.I)
WRAPPERS = ("result", "detail", "message", "msg", "data", "response")
ERROR_TEXT = re.compile(
    r"\W*(\w*error\b|\w*exception\b|traceback|fail(ed|ure)?\b|invalid\b|unknown\b|sorry\b|错误|抱歉)"
    r"|.{0,80}?(\bnot[ _]?found|\bno such\b|\bno \w+( \w+)? (found|with|match)"
    r"|(not|n't) (exist|find|be found)"
    r"|\bcannot find|\bunable to\b|(?<!\d )\bfailed\b|不存在|未找到|找不到|没有?找到|查无|失败)",
    re.IGNORECASE,
)
ERROR_TEXT_FIELD = re.compile(r"error.*|.*error", re.I)  # not an error_rate, which is a number


def finds_nothing(skill: Skill, content: str, data: Any) -> bool:
    """Whether a result lacks what the skill is there to give. `data` is `content`, parsed."""
    declared = _return_type(skill)
    if content == "null" and declared is not inspect.Signature.empty:
        return declared not in (None, "None")  # many functions rightly return nothing
    if isinstance(data, str) and _is_record(declared):
        return True  # words in place of the record that was promised
    match data:
        case "false" | [False | None, str()]:  # the second is `return False, "why not"`
            return True
        case dict():
            return skill.kind == "read" and _holds_no_data(data)
    return skill.kind == "read" and content in ("null", "[]")


def _holds_no_data(fields: Json) -> bool:
    """Only a message and its code, or only empty fields, such as {"rows": [], "total": 0}."""
    if any(map(ERROR_FIELD.fullmatch, fields)) or fields.get("code") in (0, 200):
        return False  # it says itself whether it failed
    empty: list[Any] = [None, "", [], {}, *([0] if [] in fields.values() else [])]
    data = {name for name, value in fields.items() if value not in empty}
    messages = {name for name in MESSAGE_FIELDS if isinstance(fields.get(name), str)}
    return not data or (bool(messages) and data <= {*messages, "code"})


def _return_type(skill: Skill) -> Any:
    with suppress(Exception):  # an annotation may name something that only a type checker imports
        return inspect.signature(skill.function, eval_str=True).return_annotation
    return signature_of(skill.function).return_annotation


def _is_record(hint: Any) -> bool:
    kind = get_origin(hint) or hint
    if kind is Union:
        return any(map(_is_record, get_args(hint)))
    is_collection = isinstance(kind, type) and issubclass(kind, Mapping | list)
    return is_collection or is_dataclass(kind) or hasattr(kind, "model_fields")


def reports_failure(result: Any, depth: int = 0) -> bool:
    """Whether a result says that it failed, as {"ok": false} and "Error: no such order" do."""
    if isinstance(result, str) and result.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            result = json.loads(result)
    if isinstance(result, str):
        return bool(ERROR_TEXT.match(result[:200]))
    fields = result[0] if isinstance(result, list) and len(result) == 1 else result
    if not isinstance(fields, dict) or depth > 3:
        return False
    inner = next(iter(fields.values())) if len(fields) == 1 else None  # as in {"order": {...}}
    if isinstance(inner, dict) and reports_failure(inner, depth + 1):
        return True
    return any(_field_reports_failure(name, value, depth) for name, value in fields.items())


def _field_reports_failure(name: str, value: Any, depth: int) -> bool:
    if ERROR_FIELD.fullmatch(name):
        return bool(value) and value != "0"
    if ERROR_TEXT_FIELD.fullmatch(name):
        return isinstance(value, str | dict) and bool(value)
    if SUCCESS_FIELD.fullmatch(name):
        return value in (False, None, "false", "False")
    if STATUS_FIELD.fullmatch(name) and isinstance(value, int):
        return 400 <= value < 600
    may_hold_failure = name in WRAPPERS or bool(STATUS_FIELD.fullmatch(name))
    return may_hold_failure and reports_failure(value, depth + 1)
