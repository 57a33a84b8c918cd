"""The exercises of lesson 3."""

import json
from typing import Any

from skillkit.course.exercise import (
    exercise,
    expect,
    expect_result,
    expect_type,
    result_of,
)
from skillkit.examples import EXAMPLES
from skillkit.examples.zh import in_edition
from skillkit.record import Json
from skillkit.views.formatting import as_json
from skillkit.views.language import tr

MOUSE: Json = {"function_name": "get_inventory", "parameters": {"product_id": "A0045"}}
CABLE: Json = {"function_name": "get_inventory", "parameters": {"product_id": "B0012"}}


@exercise(
    hint='each.definition["function"] has all of it, and json.dumps turns that into text.',
    solution=r"""
        def make_prompt(skills):
            lines = [json.dumps(each.definition["function"], ensure_ascii=False) for each in skills]
            return "You can call these functions:\n" + "\n".join(lines) + "\n" + form
    """,
)
def any_skills(make_prompt: Any) -> None:
    calculator, get_inventory = in_edition(EXAMPLES)
    prompt = expect_type(result_of(make_prompt, [calculator, get_inventory]), str)
    for each in (calculator, get_inventory):
        expect(each.name in prompt, "The prompt doesn't name {name}.", name=each.name)
        start = each.description[:20]
        described, escaped = start in prompt, json.dumps(start)[1:-1] in prompt
        expect(
            described or not escaped,
            "The description of {name} is written in escapes. Give json.dumps ensure_ascii=False.",
            name=each.name,
        )
        expect(described, "The prompt doesn't say what {name} does.", name=each.name)
        for name in each.parameters["properties"]:
            expect(name in prompt, "The model can't know of the parameter {name}.", name=name)
    expect("sqrt" in prompt, "The model can't know which values operation takes.")
    expect("function_name" in prompt, "Keep form: it tells the model how to write a call.")
    expect(
        "get_inventory" not in str(result_of(make_prompt, [calculator])),
        "The prompt offers get_inventory even when it is not in the list.",
    )


@exercise(
    hint='reply.split("</think>")[-1] is what follows the thinking. Thinking can be cut off, too.',
    solution="""
        def meant_calls(reply):
            said = reply.split("</think>")[-1]
            return [] if "<think>" in said else find_calls(said)
    """,
)
def skip_thinking(meant_calls: Any) -> None:
    written = {"mouse": as_json(MOUSE), "cable": as_json(CABLE)}
    for reply, right in [
        (tr("<think>Maybe {mouse}? No need.</think>Good morning!"), []),
        (tr("<think>Maybe {mouse}? No, the cable.</think>{cable}"), [CABLE]),
        ("{mouse}\n{cable}", [MOUSE, CABLE]),
        (tr("<think>Maybe {mouse}? Or perh"), []),
        (tr("<think>\nMaybe {mouse}?\nNo.\n</think>\n{cable}"), [CABLE]),
    ]:
        expect_result(meant_calls, reply.format(**written), right=right)
