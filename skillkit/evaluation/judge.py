"""Judge by rule what happened in a turn: the calls that were made, and what the answer says.

A transcript is plain data, so that it can be kept and judged again. Each of its turns has "answer",
"status" and "calls", and each call has "name", "arguments", "error", "ran" and "writes". A call
"ran" if no check refused it. It has a "result" unless the case had none to give.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from skillkit.define.skill import Skill
from skillkit.evaluation.cases import ANY, Case
from skillkit.record import Json
from skillkit.views.language import tr

Skills = Mapping[str, Skill]
UNSPACED = r"\u0e00-\u0eff\u2e80-\ud7ff"  # Thai, Chinese, Japanese and Korean have no whole words
LETTER = rf"[^\W\d_{UNSPACED}]"
# A phrase that starts or ends with a letter or a digit must not be part of a longer word or number.
EDGES = [(LETTER, f"(?<!{LETTER})", f"(?!{LETTER})"), (r"\d", r"(?<!\d)(?<!\d\.)", r"(?!\.?\d)")]
# Digits in an id, a date or a time (B-12, 03-12, 12:30) are not an amount.
NUMBER = re.compile(r"(?<![a-z\d])(?<![a-z\d][-:])(?<!\d\.)-?\d+(?:\.\d+)?(?![-:.]?\d)")


@dataclass
class Verdict:
    """What was wrong in one turn, if anything."""

    faults: list[str]
    due: set[str]  # the skills that should have been chosen
    chosen: set[str]  # those that were, apart from the ones that were merely allowed
    unasked_writes: int


def judge(case: Case, transcript: Sequence[Json], skills: Skills) -> list[Verdict]:
    """A verdict for each turn that was played."""
    verdicts, earlier, given = [], list[Json](), set[str]()
    for turn, seen in zip(case.turns, transcript, strict=False):
        given |= turn.results.keys()
        ways = [
            _judge_calls(turn, due, seen["calls"], earlier, given, skills)
            for due in (turn.calls, *turn.also)
        ]
        verdict = min(ways, key=lambda way: (bool(way.faults), way.due != way.chosen))
        verdict.faults += [
            tr("forbidden call to {name}", name=call["name"])
            for call in seen["calls"]
            if any(fits(pattern, call, skills) for pattern in turn.forbidden)
        ]
        if seen["status"] != "proposed":
            verdict.faults += _answer_faults(turn, seen)
        elif not verdict.faults and (turn.needs_answer or turn is not case.turns[-1]):
            # It ended at an expected call, whose result the case gives only for other arguments.
            verdict.faults = [_no_result(call) for call in seen["calls"] if _lacks_result(call)]
        verdicts.append(verdict)
        earlier += [call for call in seen["calls"] if call["ran"] and not call["error"]]
    return verdicts


def _judge_calls(
    turn: Case,
    due: list[Json],
    calls: list[Json],
    earlier: list[Json],
    given: set[str],
    skills: Skills,
) -> Verdict:
    def fulfils(expected: Json, call: Json) -> bool:
        return ("error" in expected or not call["error"]) and fits(expected, call, skills)

    def is_allowed(call: Json) -> bool:
        if call["name"] in turn.may_call or (call["error"] and call["name"] in names):
            return True  # a failed try at an expected skill may be corrected
        return not call["writes"] and (ANY in turn.may_call or call["name"] in given)

    ran, names = [call for call in calls if call["ran"]], {call["name"] for call in due}
    options = [[n for n, call in enumerate(ran) if fulfils(each, call)] for each in due]
    pairs = _pair(options)
    left = [each for n, each in enumerate(due) if n not in pairs.values()]
    done = [e for e in left if e.get("earlier") and any(fulfils(e, call) for call in earlier)]
    missing = [each for each in left if each not in done]
    extra = [call for n, call in enumerate(ran) if n not in pairs and not is_allowed(call)]

    faults = [tr("missing call to {name}", name=each["name"]) for each in missing]
    if turn.in_order and not missing and not _can_be_in_order(options):
        faults.append(tr("the calls are in the wrong order"))
    faults += [tr("unexpected call to {name}", name=call["name"]) for call in extra]
    spare = (call for n, call in enumerate(ran) if n not in pairs and is_allowed(call))
    faults += [_no_result(call) for call in spare if _lacks_result(call)]
    # With only bad arguments, the model still chose a skill.
    tried = ran if ran or not turn.calls else calls
    chosen = {call["name"] for call in tried if call["name"] in names or not is_allowed(call)}
    chosen |= {each["name"] for each in done}
    return Verdict(faults, names, chosen, sum(call["writes"] for call in extra))


def _lacks_result(call: Json) -> bool:
    return bool(call["ran"]) and "result" not in call


def _no_result(call: Json) -> str:
    return tr("the case has no result for {name}", name=call["name"])


def _pair(options: list[list[int]]) -> dict[int, int]:
    """Give as many expected calls as possible a call of their own: a bipartite matching."""
    taken: dict[int, int] = {}

    def place(expected: int, tried: set[int]) -> bool:
        for call in sorted(options[expected], key=taken.__contains__):
            if call not in tried:
                tried.add(call)
                if call not in taken or place(taken[call], tried):
                    taken[call] = expected
                    return True
        return False

    for expected in range(len(options)):
        place(expected, set())
    return taken


def _can_be_in_order(options: list[list[int]]) -> bool:
    last = -1
    for calls in filter(None, options):
        if last >= calls[-1]:
            return False
        last = min(call for call in calls if call > last)
    return True


def _answer_faults(turn: Case, seen: Json) -> Iterator[str]:
    if seen["status"] != "answered":
        yield tr("it ended as {status}", status=seen["status"])
    for phrase in turn.says:
        if not mentions(seen["answer"], phrase):
            shown = " | ".join(map(str, _spellings(phrase)[:4]))
            yield tr('it does not say "{phrase}"', phrase=shown)
    for spelling in (each for phrase in turn.never_says for each in _spellings(phrase)):
        if mentions(seen["answer"], spelling):
            yield tr('it says "{phrase}"', phrase=spelling)


# Matching one call, or one phrase.


def fits(expected: Json, call: Json, skills: Skills) -> bool:
    """Whether a call has the expected name, and its "arguments" exactly or its "with" loosely."""
    if expected["name"] not in (call["name"], ANY):
        return False
    # Leaving an argument out is the same as giving its default.
    defaults = skills[call["name"]].defaults if call["name"] in skills else {}
    if "arguments" in expected:
        return _same(defaults | expected["arguments"], defaults | call["arguments"])
    return _has(defaults | call["arguments"], expected.get("with", {}))


def _same(a: Any, b: Any) -> bool:
    """Equal as JSON values: 50 is 50.0, but true is not 1."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_same, a, b, strict=True))
    return bool(a == b) and isinstance(a, bool) == isinstance(b, bool)


def _has(value: Any, wanted: Any) -> bool:
    """Whether an argument's value has all that is wanted of it, and perhaps more."""
    if isinstance(value, list):
        items = _spellings(wanted)
        return (
            all(any(_has(each, item) for each in value) for item in items) if items else not value
        )
    if isinstance(wanted, list):
        return any(_has(value, spelling) for spelling in wanted)
    if isinstance(wanted, dict):
        return isinstance(value, dict) and all(_has(value.get(k), wanted[k]) for k in wanted)
    if isinstance(value, str) and type(wanted) in (str, int, float):
        return mentions(value, wanted)
    if type(value) in (int, float) and isinstance(wanted, str):
        return bool(NUMBER.fullmatch(wanted)) and float(wanted) == value
    return _same(value, wanted)


def mentions(text: str, phrase: Any) -> bool:
    """Whether the text has one of the phrase's spellings: a number by value, else whole words."""
    text = plain(text)
    return any(_is_in(text, spelling) for spelling in _spellings(phrase))


def _is_in(text: str, spelling: Any) -> bool:
    if not isinstance(spelling, str):
        return any(spelling == (float if "." in n else int)(n[:400]) for n in NUMBER.findall(text))
    if not (words := plain(spelling)):
        return not text
    if words not in text:
        return False
    pattern = re.escape(words)
    for kind, before, after in EDGES:
        if re.match(kind, words) and not words.startswith("n't"):
            pattern = before + pattern
        if re.match(kind, words[-1]) and not spelling.endswith("*"):
            pattern += after
    return bool(re.search(pattern, text))


def plain(text: str) -> str:
    """Text without what varies freely: case, width, spacing, Markdown's marks and 1,000's comma."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("−", "-")
    text = " ".join(re.sub(r"(?<=\d),(?=\d{3}(?!\d))|[*`]", "", text).split())
    return re.sub(r" (?=[\u4e00-\u9fff])|(?<=[\u4e00-\u9fff]) ", "", text)


def _spellings(phrase: Any) -> list[Any]:
    return phrase if isinstance(phrase, list) else [phrase]
