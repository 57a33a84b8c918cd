"""Order the calls of a chain, and tell a step that was asked for from one made out of momentum."""

import re
from typing import Any

from skillkit.local import listing
from skillkit.local.ledger import Call, Ledger, is_lookup, values_of
from skillkit.local.report import is_bare_number
from skillkit.local.schema import fields
from skillkit.local.support import figures, is_number, numbers_in, stems, words

# Arithmetic on a number that is not known yet: "multiply that by 3", "(6 + 9) * 4", "再加上 5".
ON_A_RESULT = re.compile(
    r"\b(?:multiply|divide|add|subtract|double|halve|square|root)\b(?: \S+){0,3}? "
    r"(?:(?:it|that|this)(?=[.,?!]|$| by| to| from| and| with)"
    r"|the (?:result|answer|sum|product|total)|what you get)"
    r"|\([\d .+-]+\) ?[*/×÷]|[*/×÷] ?\([\d .+-]+\)"
    r"|(?:结果|再|然后)[乘除加减开]"
)
BOTH_WAYS = re.compile(r"\b(?:back|return|round|reverse|versa|both|each|between)|[返回]")


def is_stepwise(ledger: Ledger) -> bool:
    return bool(ON_A_RESULT.search(ledger.question.text))


def must_wait(ledger: Ledger, call: Call, earlier: list[Call]) -> bool:
    """Whether a call stands in for one that needs the result of another in the same reply."""
    if is_stepwise(ledger) and any(map(is_number, values_of([call]))):
        return True
    if any(name in dict(earlier) for name in sources(ledger, call)):
        return True
    # With nothing new, and an earlier call's words in another role, it is pointing at a result.
    arguments, taken = call[1], {key for _, given in earlier for key in given}
    if taken & arguments.keys() or not all(isinstance(v, str) for v in arguments.values()):
        return False
    echoes = stems(" ".join(arguments.values())) & stems(" ".join(map(str, values_of(earlier))))
    return bool(echoes) and not ledger.has_news(call, earlier)


def is_mirror(ledger: Ledger, call: Call, earlier: list[Call]) -> bool:
    """Whether a call only turns an earlier one round, like a return trip that nobody asked for."""
    name, arguments = call
    for given in (given for called, given in earlier if called == name):
        moved = [str(value) for key, value in arguments.items() if given.get(key) != value]
        is_turned = sorted(map(str, given.values())) == sorted(map(str, arguments.values()))
        if is_turned and any(ledger.question.count(value) == 1 for value in moved):
            return not BOTH_WAYS.search(ledger.question.text)
    return False


def sources(ledger: Ledger, call: Call) -> list[str]:
    """The lookups that may find an id, if the call has a name or an address in its place."""
    return [
        name
        for key, value in call[1].items()
        if words(key)[-1:] == ["id"] and isinstance(value, str)
        if ("@" in value or not re.search(r"\d", value)) and not ledger.returned.quotes(value)
        for name, function in ledger.functions.items()
        if not any(key in part for part in fields(function.get("parameters") or {}))
        if is_lookup(name) and stems(key) & stems(listing.heading(function))
    ]


def is_next_step(ledger: Ledger, call: Call) -> bool:
    """Whether a call joins a result with a part of the question that was left over."""
    is_left = ledger.has_news(call, ledger.done) or ledger.is_described(call[0])
    return is_left and ledger.takes_result(call)


def may_follow(ledger: Ledger, call: Call) -> bool:
    """Whether the question calls for this, now that there are results."""
    name, arguments = call
    earlier = [given for called, given in ledger.done if called == name]
    if not earlier:
        return may_begin(ledger, call)
    if not ledger.errors:
        return ledger.has_news(call, ledger.done) or not goes_round(ledger, call, earlier)
    if not (ledger.is_advised or is_lookup(name) or ledger.takes_result(call)):
        return False  # it may have taken effect, and would do so again under another spelling
    return any(
        all(may_replace(ledger, name, key, old.get(key), new) for key, new in arguments.items())
        for old in earlier
    )


def may_begin(ledger: Ledger, call: Call) -> bool:
    """A function that may change things needs more from the question than a lookup does."""
    has_news, takes_result = ledger.has_news(call, ledger.done), ledger.takes_result(call)
    if ledger.is_described(call[0]) or (has_news and takes_result):
        return True
    is_open = bool(ledger.left_over() - ledger.returned.stems)
    return is_lookup(call[0]) and (has_news or (takes_result and is_open))


def goes_round(ledger: Ledger, call: Call, earlier: list[dict[str, Any]]) -> bool:
    """Whether a function is fed its own result, or a number that it has been given already."""
    values, old = values_of([call]), values_of([(call[0], given) for given in earlier])
    own = [text for made, text in ledger.results if made["name"] == call[0]]
    stale = [*old, *map(float, filter(is_bare_number, own))]
    prose = " ".join(text for text in own if text[:1] not in "{[")  # data may hold a next page
    if all(value in stale or str(value) in prose for value in values):
        return True
    is_arithmetic = any(is_bare_number(text) for _, text in ledger.results)
    reused = [value for value in values if is_number(value) and value in old]
    return is_arithmetic and any(map(ledger.question.gives, reused))


def may_replace(ledger: Ledger, name: str, key: str, old: Any, new: Any) -> bool:
    """After an error, the user's number may be rescaled. A lookup may take the error's limit."""
    if old is None and is_number(new):
        return key in ledger.errors or ledger.question.gives(new)
    if not (is_number(old) and is_number(new) and ledger.question.gives(old)):
        return True
    is_limit = is_lookup(name) and abs(new) in numbers_in(ledger.errors)
    return is_limit or figures(old) == figures(new)
