"""The exercises of lesson 4."""

from typing import Any

from skillkit.course.exercise import (
    exercise,
    expect,
    expect_result,
    expect_type,
)
from skillkit.record import Json
from skillkit.testing import calls, scripted
from skillkit.views.language import tr

STOCK = ("get_inventory", {"product_id": "A0045"})
ROOT = ("calculator", {"num1": 100, "operation": "sqrt"})
CHOICES = {
    "a chat in which some questions need a skill": "auto",
    "the last request, which must end in words": "none",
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
            "the last request, which must end in words": "none",
            "a search box that must use one skill or another": "required",
            "a stock form that must call get_inventory": {
                "type": "function",
                "function": {"name": "get_inventory"},
            },
        }
    """,
)
def who_chooses(choice: Any) -> None:
    said = [expect_type(choice, dict).get(tr(case), "?") for case in CHOICES]
    expect("?" not in said, 'Replace every "?".')
    chat, last, search, form = (a == b for a, b in zip(said, CHOICES.values(), strict=True))
    expect(chat, "In a chat, the model has to be free both to call and to answer.")
    expect(last, "In the last request, one more call would leave the user with no answer.")
    expect(search, "The search box needs a call, but the model picks the skill.")
    expect(form, "For the form, name the skill in an object, as in the table above.")


def _message(reply: str | Json) -> Any:
    """A scripted reply, as the `openai` client hands it over."""
    model = scripted(reply)
    return model.client.chat.completions.create(model=model.name, messages=[]).choices[0].message
