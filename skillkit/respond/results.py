"""What the model is told about a call: its result, a summary of a long one, or an error."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from skillkit.choose.tokens import count_tokens
from skillkit.choose.toolset import READ_RESULT
from skillkit.define.skill import Skill, skill
from skillkit.errors import CallError
from skillkit.record import Call, Run
from skillkit.serialize import Image, to_text

MAX_RESULT_TOKENS = 2000
_CUT = f"Call {READ_RESULT} for any part of it.]"

# The usual ways in which a result reports a failure, in place of raising one.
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


def set_result(call: Call, source: Skill, run: Run) -> None:
    """Note what to tell the model: the result as text if it fits, and otherwise a summary."""
    images: list[Image] = []
    text = to_text(call.result, images)
    call.images = list(dict.fromkeys(image.url for image in images))
    failed = not source.whole and reports_failure(text)
    if failed:
        text = run.redactor().text(text)
    if source.whole or len(clip(text)) == len(text):
        call.content = text
        return
    try:
        summary = to_text((source.summarize or _outline)(call.result))
    except Exception as error:  # the skill has run, so its call must not look like a failure
        summary = f"(Its summary failed with {type(error).__name__}.) {text}"
    if failed:  # the summary may leave out the part that says so
        summary = run.redactor().text(
            summary if ERROR_TEXT.match(summary[:200]) else f"Error: {summary}"
        )
    call.content = (
        f"{clip(summary, MAX_RESULT_TOKENS // 2)}\n[The result was cut: this is a "
        f'summary. The whole has {len(text)} characters and the id "{call.id}". {_CUT}'
    )


def set_error(call: Call, failure: CallError, run: Run) -> None:
    """Note an error that the model can act on. It goes to a provider, so secrets come out."""
    redactor = run.redactor()
    # skillkit's own messages about arguments name fields, as in "password: too short".
    redact = redactor.known_values if failure.check == "arguments" else redactor.text
    call.error, call.check = redact(str(failure)), failure.check
    details = redactor.value(failure.details)
    told = details if isinstance(details, dict) else {"details": details}
    call.content = clip(to_text({"error": clip(call.error, 1000), **told}))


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
    return any(_field_reports_failure(name, value, depth) for name, value in fields.items())


def _field_reports_failure(name: str, value: Any, depth: int) -> bool:
    if ERROR_FIELD.fullmatch(name):
        return bool(value) and value != "0"
    if SUCCESS_FIELD.fullmatch(name):
        return value in (False, None, "false", "False")
    if STATUS_FIELD.fullmatch(name) and isinstance(value, int):
        return 400 <= value < 600
    return bool(STATUS_FIELD.fullmatch(name) or name in WRAPPERS) and reports_failure(
        value, depth + 1
    )


def clip(text: str, tokens: int = MAX_RESULT_TOKENS) -> str:
    """The start of `text`, within about that many tokens."""
    text = text[: tokens * 4]
    while len(text) > tokens // 4 and count_tokens(text) > tokens:
        text = text[: len(text) * 4 // 5]
    return text


def was_cut(call: Call) -> bool:
    return call.error is None and (call.content or "").endswith(_CUT)


def result_reader(run: Run) -> Skill:
    """The skill that fetches more. It sees this run's results and nobody else's."""

    def read_result(result_id: str, start: int = 0, find: str = "") -> str:
        """Read part of a long result that was cut.

        Args:
            result_id: The id given with the summary.
            start: The first character to read.
            find: Text to look for, to read from there.
        """
        cut = {call.id: call for call in run.calls if was_cut(call)}
        if result_id not in cut:
            raise CallError(f"No cut result has that id. Choose from: {', '.join(cut)}.")
        text = to_text(cut[result_id].result)
        if (found := text.find(find, max(start, 0))) < 0:
            raise CallError(f"Nothing found from there, in {len(text)} characters.")
        begin = max(found - 100, 0) if find else found
        page = clip(text[begin:], MAX_RESULT_TOKENS * 3 // 4)
        return f"{page}\n[Characters {begin} to {begin + len(page)} of {len(text)}.]"

    return skill(read_result, kind="read")


def _outline(value: Any, depth: int = 0) -> Any:
    """Short fields and totals survive; long lists and texts keep their start."""
    if isinstance(value, Mapping) and depth < 3:
        return {key: _outline(item, depth + 1) for key, item in islice(value.items(), 30)}
    if isinstance(value, list | tuple) and depth < 3:
        first = [_outline(item, depth + 1) for item in value[:3]]
        return {"count": len(value), "first": first} if len(value) > 3 else first
    if depth and len(text := to_text(value)) > 200:
        return text[:200] + "…"
    return value
