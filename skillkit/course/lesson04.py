"""The exercises of lesson 4."""

import copy
from typing import Any

from skillkit.course.exercise import (
    exercise,
    expect,
    expect_result,
    expect_type,
    result_of,
)
from skillkit.examples import calculator, get_inventory
from skillkit.record import Json
from skillkit.testing import calls, scripted

STOCK = ("get_inventory", {"product_id": "A0045"})
ROOT = ("calculator", {"num1": 100, "operation": "sqrt"})
CHOICES = {
    "a chat in which some questions need a skill": "auto",
    "the last round, which must end in words": "none",
    "a search box that must use one skill or another": "required",
    "a stock form that must call get_inventory": {
        "type": "function",
        "function": {"name": "get_inventory"},
    },
}


@exercise(
    hint="Loop over reply.tool_calls or [], and give each call's arguments to json.loads.",
    solution="""
        def read_calls(reply):
            functions = [call.function for call in reply.tool_calls or []]
            return [(each.name, json.loads(each.arguments)) for each in functions]
    """,
)
def parse_it(read_calls: Any) -> None:
    for wanted in ([STOCK], [ROOT, STOCK]):
        expect_result(read_calls, _message(calls(*wanted)), right=wanted)
    expect_result(read_calls, _message("Good morning!"), right=[])


@exercise(
    hint='One of them needs {"type": "function", "function": {"name": ...}}. The rest are words.',
    solution="""
        choice = {
            "a chat in which some questions need a skill": "auto",
            "the last round, which must end in words": "none",
            "a search box that must use one skill or another": "required",
            "a stock form that must call get_inventory": {
                "type": "function",
                "function": {"name": "get_inventory"},
            },
        }
    """,
)
def who_chooses(choice: Any) -> None:
    said = [expect_type(choice, dict).get(case, "?") for case in CHOICES]
    expect("?" not in said, 'Replace every "?".')
    chat, last, search, form = (a == b for a, b in zip(said, CHOICES.values(), strict=True))
    expect(chat, "In a chat, the model has to be free both to call and to answer.")
    expect(last, "In the last round, one more call would leave the user with no answer.")
    expect(search, "The search box needs a call, but the model picks the skill.")
    expect(form, "For the form, name the skill in an object, as in the table above.")


@exercise(
    hint='Each function goes inside {"type": "function", "function": ...}, and so does a name.',
    solution="""
        def modernise(old):
            choice = old["function_call"]
            if isinstance(choice, dict):
                choice = {"type": "function", "function": choice}
            tools = [{"type": "function", "function": each} for each in old["functions"]]
            return {"tools": tools, "tool_choice": choice}
    """,
)
def upgrade(modernise: Any) -> None:
    tools = [calculator.definition, get_inventory.definition]
    names = [{"name": each.name} for each in (calculator, get_inventory)]
    named = [(name, {"type": "function", "function": name}) for name in names]
    for before, after in [("none", "none"), ("auto", "auto"), *named]:
        old = {"functions": [tool["function"] for tool in tools], "function_call": before}
        new = {"tool_choice": "auto"} | expect_type(result_of(modernise, copy.deepcopy(old)), dict)
        has_keys = new.keys() == {"tools", "tool_choice"}
        expect(has_keys, 'Return a dict with just the keys "tools" and "tool_choice".')
        expect(
            expect_type(new["tools"], list) == tools,
            'Each of the tools should be {"type": "function", "function": ...}, around a function.',
        )
        expect(
            new["tool_choice"] == after,
            "For function_call={before!r}, tool_choice is {got!r}, but it should be {after!r}.",
            before=before,
            got=new["tool_choice"],
            after=after,
        )


def _message(reply: str | Json) -> Any:
    """A scripted reply, as the `openai` client hands it over."""
    model = scripted(reply)
    return model.client.chat.completions.create(model=model.name, messages=[]).choices[0].message
