"""Guards against a model that makes things up: a value nobody gave, a write nobody asked for."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from skillkit.ask.model import Model
from skillkit.define.schema import choices, subschemas
from skillkit.define.skill import Skill
from skillkit.errors import CallError
from skillkit.read.reply import read_reply
from skillkit.record import Call, Json, Run, text_of
from skillkit.serialize import compact

ID_NAME = re.compile(r"(?:^|[_-])(?i:ids?)$|[a-z](?:Ids?|IDs?)$")
# A code such as A0045 or T-17, an account or phone number (but no date), or an email address.
ID_VALUE = re.compile(
    r"[A-Za-z]{1,6}(?:\d{3}|[-_#]\d\d)[\w-]*"
    r"|(?!(?:19|20)\d\d[01]\d[0-3]\d$)\+?\d{5,}"
    r"|[\w.+-]+@[\w-]+\.[\w.-]+",
    re.ASCII,
)
LABELLED_NUMBER = re.compile(r"(?<![0-9A-Za-z.-])(\d{1,3}) ?[:=：]? ?[^\W\d]")
ADVICE = "Look it up with another skill, or ask the user."
QUESTION = "\n\nCheck: does my request need {name}{arguments}? Say yes or no."
LONGEST_VALUE = 24  # characters; a longer text, such as a message, is the model's to word
RECENT = 5  # messages; enough for "book it", "for whom?", "Ann", "when?", "at six"


def check_grounding(call: Call, skill: Skill, run: Run, model: Model, instructions: str) -> None:
    check_ids(call, skill, run, instructions)
    # A person decides where there is an approval.
    if skill.kind == "write" and skill.approval is not True and can_be_asked(model, run):
        check_guesses(call, skill, run, instructions)
        check_asked(call, run, model)


def can_be_asked(model: Model, run: Run) -> bool:
    """A tuned model with no partner can't: it only writes calls. It alone gives a confidence."""
    return model.partner is not False or "confidence" not in run.rounds[-1].inside


def check_ids(call: Call, skill: Skill, run: Run, instructions: str) -> None:
    """An id comes from the user, the instructions or a result. A docstring's example is none."""
    given = [instructions, getattr(run.caller, "id", ""), *declared_values(skill)]
    for name, value in ids_in(call.arguments):
        said = list(sources(run.messages, value))
        if not any(mentions(str(text), value) for text in [*given, *map(text_of, said)]):
            raise CallError(f'Nobody gave the {name} "{value}". {ADVICE}', check="invented")
        known = [*given, *(text_of(message) for message in said if message["role"] != "user")]
        if is_name(value) and not any(value in str(text) for text in known):
            raise CallError(f'"{value}" is a name, not a {name}. {ADVICE}', check="invented")


def check_guesses(call: Call, skill: Skill, run: Run, instructions: str) -> None:
    """A required value is a guess if no word of it was said, and the model was unsure of it.

    Neither sign is enough alone: it is sure that "a dozen" is 12, and unsure how to word a reason.
    """
    for name in skill.parameters.get("required", ()):
        value = compact(call.arguments.get(name)).strip('"')
        if len(value) > LONGEST_VALUE or not was_unsure(run.rounds[-1].inside, name, value):
            continue
        said = [instructions, *map(text_of, sources(run.messages, value))]
        words = [word.lstrip("0") or word for word in re.findall(r"[^\W_]+", value)]
        if not any(mentions(text, word) for text in said for word in words):
            raise CallError(f'Nobody gave the {name} "{value}". {ADVICE}', check="invented")


def was_unsure(inside: Json, name: str, value: str) -> bool:
    """Whether a token of this argument had under an even chance. Only a local model tells."""
    argument = rf'"{re.escape(name)}":\s*"?({re.escape(value)})["\s,}}]'
    spans = [found.span(1) for found in re.finditer(argument, inside.get("output", ""))]
    unsure = inside.get("unsure", ())
    return any(start < last and first < end for start, end in spans for first, last in unsure)


def is_name(value: str) -> bool:
    """Such as "Ann Lee" or "王芳". Ids seldom have spaces or such letters with no digit."""
    return not any(map(str.isdigit, value)) and (" " in value or not value.isascii())


def ids_in(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Each value that is an id, by its parameter's name or by its own shape."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from ids_in(item, key)
    elif isinstance(value, list):
        for item in value:
            yield from ids_in(item, name)
    elif isinstance(value, str) and ID_VALUE.fullmatch(value):
        yield name, value
    elif type(value) in (str, int) and value != "" and ID_NAME.search(name):
        yield name, str(value)


def declared_values(skill: Skill) -> Iterator[Any]:
    for _, schema in subschemas(skill.parameters):
        yield from choices(schema)
        yield schema.get("default", "")
        yield from listed_codes(str(schema.get("description", "")))


def listed_codes(description: str) -> set[int]:
    """The numbers of a table such as "1 for north, 2 for south". They are choices, not examples."""
    numbers = set(map(int, LABELLED_NUMBER.findall(description)))
    return numbers if any(number + 1 in numbers for number in numbers) else set()


def sources(messages: list[Json], value: str) -> Iterator[Json]:
    """What the user and the skills said. A result that only echoes its own call doesn't count."""
    sent: dict[Any, str] = {}
    for message in messages:
        sent |= {c["id"]: c["function"]["arguments"] for c in message.get("tool_calls") or ()}
        arguments = sent.get(message.get("tool_call_id"))
        is_echo = arguments and mentions(arguments, value)
        if message["role"] != "assistant" and not is_echo:
            yield message


def mentions(text: str, value: str) -> bool:
    """Whether the text has this id by itself, in any case, width or spacing."""
    text, value = fold(text), fold(value)
    spellings = [re.escape(value), "[ _()-]{0,2}".join(filter(str.isalnum, value)) or "(?!)"]
    if code := re.fullmatch(r"[a-z]+[-_#]?0*(\d+)", value):  # "ticket 17" gives T-17
        spellings.append(rf"(?<![a-z]-)0*{code[1]}")
    # "no17" gives 17, but "117" and "17.5" don't.
    part = "[0-9]" if value.isdigit() else "[0-9a-z]"
    pattern = rf"(?<!{part})(?<![0-9]\.)0*(?:{'|'.join(spellings)})(?!{part}|\.{part})"
    numerals = (f"{unicodedata.numeric(each, -1):g}" for each in set(text) if not each.isascii())
    return bool(re.search(pattern, text)) or (value.isdigit() and value in numerals)


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("\\n", " ")


def check_asked(call: Call, run: Run, model: Model) -> None:
    """Ask the model whether the user wanted this write. Only a clear yes lets it run."""
    sent = run.rounds[-1].request
    # With the same start as the request before, a server can use its cache.
    system = [message for message in sent["messages"][:1] if message["role"] == "system"]
    request: Json = {"messages": [*system, *with_question(run.messages, call)]}
    if sent.get("tools"):
        request |= {"tools": sent["tools"], "tool_choice": "none"}
    elif sent.get("functions"):
        request |= {"functions": sent["functions"], "function_call": "none"}
    request = model.prepare(request)
    call.review = {"request": request, "response": model.complete(request)}
    if not re.match(r"\W*yes\b", read_reply(call.review["response"], ()).text, re.IGNORECASE):
        raise CallError(
            "Not run: the user did not ask for this. Answer what was asked, or ask the user first.",
            check="unasked",
        )


def with_question(messages: list[Json], call: Call) -> list[Json]:
    """The last things said, and the question. Results are left out: one may hold planted orders."""
    said = [
        {"role": message["role"], "content": text_of(message)}
        for message in messages
        if message["role"] in ("user", "assistant") and not message.get("tool_calls")
    ]
    asked = [index for index, message in enumerate(said) if message["role"] == "user"]
    if not asked:
        raise CallError("Not run: no user has asked for anything.", check="unasked")
    start = next(index for index in asked if index > asked[-1] - RECENT)
    said[asked[-1]]["content"] += QUESTION.format(name=call.name, arguments=compact(call.arguments))
    return said[start : asked[-1] + 1]
