"""An exercise: a check that says what happened to an attempt, a hint and a solution."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from textwrap import dedent
from typing import Any

from pydantic import BaseModel

from skillkit.course import NOTEBOOKS, code_text, edition
from skillkit.define.caller import Caller
from skillkit.define.skill import Skill
from skillkit.execute.executor import execute
from skillkit.record import Call, Json
from skillkit.views import html, language
from skillkit.views.formatting import call_text, clip
from skillkit.views.language import tr
from skillkit.views.messages import translate

Check = Callable[..., None]
LONGEST_FEEDBACK, LONGEST_VALUE = 1_000, 300
REFUSALS = ("arguments", "rule")


class Unmet(Exception):
    """An attempt is wrong. The message is for the learner."""


@dataclass(frozen=True)
class Exercise:
    judge: Check
    hint: str
    solution: str

    def check(self, *attempt: Any) -> html.Html:
        """Judge an attempt. This never raises, so an unsolved exercise doesn't stop Run All."""
        try:
            self.judge(*attempt)
        except Unmet as unmet:
            return self._not_yet(str(unmet))
        except Exception as error:
            return self._not_yet(tr("Checking your code raised {error}", error=_named(error)))
        verdict = html.box(html.badge(tr("Correct"), "good"), tr("Well done."), tone="good")
        return html.join(verdict, self._solution())

    def _not_yet(self, feedback: str) -> html.Html:
        said = html.prose(clip(feedback, LONGEST_FEEDBACK))
        verdict = html.box(html.badge(tr("Not yet"), "warn"), said, tone="warn")
        hint = html.folded(tr("Hint"), html.box(tr(self.hint)))
        return html.join(verdict, hint, self._solution())

    def solution_in(self, code: str) -> str:
        """The solution as the edition in this language shows it."""
        if code == "en":
            return self.solution
        number = self.judge.__module__.rpartition("lesson")[2]
        lesson = next(NOTEBOOKS.glob(f"{number}_*.ipynb"), None)
        return code_text.substitute(self.solution, edition.entries_for(lesson) if lesson else {})

    def _solution(self) -> html.Html:
        return html.folded(tr("Solution"), html.box(html.block(self.solution_in(language.current))))


def exercise(*, hint: str, solution: str) -> Callable[[Check], Exercise]:
    """Turn a check into an exercise. `solution` can take the place of the starter code."""
    return lambda judge: Exercise(judge, hint, dedent(solution).strip())


def expect(condition: object, feedback: str, /, **values: object) -> None:
    """End the check with this feedback, translated and filled in, unless `condition` holds."""
    if not condition:
        raise Unmet(tr(feedback, **values))


def expect_type(value: object, kind: type, items: type = object) -> Any:
    """The value, if it is of this kind and so are its items. A tuple or a set does for a list."""
    is_list = kind is list and isinstance(value, list | tuple | set)
    fits = is_list or isinstance(value, kind)
    expect(fits, "The check needs a {kind}, but got {got}.", kind=kind.__name__, got=_short(value))
    if not is_list:
        return value
    return [expect_type(item, items) for item in list(value)]  # type: ignore[call-overload]


# For an answer that is a function.


def result_of(function: Any, *arguments: object) -> Any:
    """What the learner's function returns. If it raises, they see their error and their line."""
    expect(callable(function), "The check needs a function, but got {got}.", got=_short(function))
    written = _written(function, arguments)  # now, since the function may change its arguments
    try:
        return function(*arguments)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)[1:]
        # The first frame is the learner's own, unless a skill passed the call on.
        line = next((frame.line for frame in frames if frame.name != "__call__"), "")
        said = tr("Your code raised {error}", error=_named(error))
        where = [tr("The line: {line}", line=line)] if line else []
        raise Unmet("\n".join([said, *where, tr("The call: {call}", call=written)])) from None


def expect_result(function: Any, *arguments: object, right: object) -> None:
    call = _written(function, arguments)
    got = result_of(function, *arguments)
    expect(
        _as_lists(got) == _as_lists(right),
        "{call} gives {got}, but it should give {right!r}.",
        call=call,
        got=_short(got),
        right=right,
    )


# For an answer that is a skill.


def expect_skill(answer: object) -> None:
    expect(isinstance(answer, Skill), "Keep the line @skill above the function.")


def try_call(skill: Skill, arguments: Json, caller: Caller | None = None) -> Call:
    """Send a call through the executor. An exception in the learner's code ends the check."""
    call = execute([skill], Call(skill.name, dict(arguments)), caller)
    raised = call.check in ("execution", "outcome unknown")
    expect(not raised, "{call} failed: {error}", **facts_of(call))
    return call


def expect_runs(skill: Skill, arguments: Json, caller: Caller | None = None) -> Any:
    call = try_call(skill, arguments, caller)
    expect(call.error is None, "{call} should run, but it was refused: {error}", **facts_of(call))
    return call.result


def expect_refused(skill: Skill, arguments: Json, by: tuple[str, ...] = REFUSALS) -> Call:
    call = try_call(skill, arguments)
    expect(call.error, "{call} should be refused, but it ran.", **facts_of(call))
    expect(
        call.check in by, "{call} fits the schema, and only failed later: {error}", **facts_of(call)
    )
    return call


def expect_outcome(call: Call, waits: bool, right: str, caller: Caller) -> None:
    """`right` is "runs", "is refused" or "waits for approval"."""
    outcome = "waits for approval" if waits else "is refused" if call.error else "runs"
    facts = facts_of(call) | ({"error": ""} if waits else {})
    expect(
        outcome == right,
        "{who} has the permissions {permissions}, and calls {call}.\n"
        "Expected: it {right}. Got: it {outcome}. {error}",
        who=caller.id,
        permissions=sorted(caller.permissions),
        right=tr(right),
        outcome=tr(outcome),
        **facts,
    )


def facts_of(call: Call) -> dict[str, str]:
    """A call and its error, to fill into feedback."""
    return {"call": call_text(call.name, call.arguments), "error": translate(call.error or "")}


def _written(function: Any, arguments: tuple[object, ...]) -> str:
    return f"{getattr(function, '__name__', '')}({', '.join(map(_short, arguments))})"


def _short(value: Any) -> str:
    if isinstance(value, BaseModel):  # such as a reply, whose fields vary with the SDK's version
        return f"<{type(value).__name__}>"
    return clip(repr(value), LONGEST_VALUE)


def _named(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def _as_lists(value: object) -> object:
    return [_as_lists(item) for item in value] if isinstance(value, list | tuple) else value
