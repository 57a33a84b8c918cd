"""The exercises of lesson 4."""

import copy
from collections.abc import Callable
from typing import Any

from skillkit.course.exercise import exercise, expect
from skillkit.examples import calculator, get_inventory
from skillkit.record import Json
from skillkit.testing import calls, scripted

STOCK = ("get_inventory", {"product_id": "A0045"})
ROOT = ("calculator", {"num1": 100, "operation": "sqrt"})


@exercise(
    hint="Loop over reply.tool_calls or [], and give each call's arguments to json.loads.",
    solution="""
        def read_calls(reply):
            functions = [call.function for call in reply.tool_calls or []]
            return [(each.name, json.loads(each.arguments)) for each in functions]
    """,
    wrong=[
        """
        def read_calls(reply):
            return [(c.function.name, c.function.arguments) for c in reply.tool_calls or []]
        """,
        """
        def read_calls(reply):
            return [(c.function.name, json.loads(c.function.arguments)) for c in reply.tool_calls]
        """,
    ],
)
def parse_it(read_calls: Callable[[Any], Any]) -> None:
    for wanted in ([STOCK], [ROOT, STOCK]):
        got = read_calls(_message(calls(*wanted)))
        expect(got == wanted, "It gives {got}, but it should give {right}.", got=got, right=wanted)
    try:
        got = read_calls(_message("Good morning!"))
    except TypeError:
        got = None
    expect(got == [], "A reply in words has tool_calls=None. For that, return an empty list.")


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
    wrong=[
        'choice = dict.fromkeys(choice, "required")',
        'choice = dict(zip(choice, ["auto", "none", "required", "get_inventory"]))',
    ],
)
def who_chooses(choice: Json) -> None:
    chat, last, search, form = choice.values()
    expect("?" not in choice.values(), 'Replace every "?".')
    expect(chat == "auto", "In a chat, the model has to be free both to call and to answer.")
    expect(last == "none", "In the last round, one more call would leave the user with no answer.")
    expect(search == "required", "The search box needs a call, but the model picks the skill.")
    named = {"type": "function", "function": {"name": "get_inventory"}}
    expect(form == named, "For the form, name the skill in an object, as in the table above.")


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
    wrong=[
        """
        def modernise(old):
            tools = [{"type": "function", "function": each} for each in old["functions"]]
            return {"tools": tools, "tool_choice": old["function_call"]}
        """,
    ],
)
def upgrade(modernise: Callable[[Json], Any]) -> None:
    tools = [calculator.definition, get_inventory.definition]
    name = {"name": "calculator"}
    for before, after in [("none", "none"), (name, {"type": "function", "function": name})]:
        old = {"functions": [tool["function"] for tool in tools], "function_call": before}
        new = modernise(copy.deepcopy(old))
        has_keys = isinstance(new, dict) and new.keys() == {"tools", "tool_choice"}
        expect(has_keys, 'Return a dict with just the keys "tools" and "tool_choice".')
        expect(new["tools"] == tools, "A tool is more than a function: it has a wrapper around it.")
        expect(
            new["tool_choice"] == after,
            "For function_call={before!r}, tool_choice should be {after!r}.",
            before=before,
            after=after,
        )


def _message(reply: str | Json) -> Any:
    """A scripted reply, as the `openai` client hands it over."""
    model = scripted(reply)
    return model.client.chat.completions.create(model=model.name, messages=[]).choices[0].message
