"""What the model is told about a call: its result, a summary of a long one, or an error."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from skillkit.choose.tokens import count_tokens
from skillkit.define.skill import READ_RESULT, Skill, skill
from skillkit.errors import CallError
from skillkit.record import Call, Run
from skillkit.respond.outcomes import ERROR_TEXT, reports_failure
from skillkit.serialize import Image, to_text

MAX_RESULT_TOKENS = 2000
_CUT = f"Call {READ_RESULT} for any part of it.]"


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
        prefix = "" if ERROR_TEXT.match(summary[:200]) else "Error: "
        summary = run.redactor().text(prefix + summary)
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
