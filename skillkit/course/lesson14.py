"""The exercises of lesson 14, and its picture."""

import base64
from typing import Any

from skillkit.course.exercise import exercise, expect, expect_result, expect_type, result_of
from skillkit.course.stand_in import StandIn
from skillkit.record import text_of
from skillkit.serialize import Image
from skillkit.testing import calls, scripted
from skillkit.views.language import tr

ORANGE = base64.b64decode(  # a PNG of one colour
    "iVBORw0KGgoAAAANSUhEUgAAAEAAAAAoAQMAAAB0AG6qAAAAA1BMVEXwjB5/h6QuAAAA"
    "DUlEQVR42mNgGAX0AAABaAABSuz1ewAAAABJRU5ErkJggg=="
)


@exercise(
    hint="Start from messages_loop above. The table shows where instructions and errors go.",
    solution="""
        def shop_loop(api, question):
            history = [{"role": "user", "content": question}]
            for _ in range(5):
                blocks = api.messages(
                    system=RULES, messages=history, tools=[anthropic_tool], max_tokens=500
                )["content"]
                calls = [block for block in blocks if block["type"] == "tool_use"]
                if not calls:
                    return "".join(block["text"] for block in blocks if block["type"] == "text")
                results = []
                for call in calls:
                    done = execute([get_inventory], Call(call["name"], call["input"]))
                    result = {"type": "tool_result", "tool_use_id": call["id"]}
                    results.append(result | {"content": done.content, "is_error": bool(done.error)})
                history.append({"role": "assistant", "content": blocks})
                history.append({"role": "user", "content": results})
    """,
)
def port_the_loop(shop_loop: Any) -> None:
    mouse, unknown, cable = (("get_inventory", {"product_id": p}) for p in ("A0045", "Z9", "B0012"))
    first, answer = calls(mouse, unknown) | {"content": tr("Let me look.")}, tr("All checked.")
    api = StandIn(scripted(first, calls(cable), answer))
    got = result_of(shop_loop, api, tr("Check the stock."))
    is_ported = api.exchanges and all("stop_reason" in reply for _, reply in api.exchanges)
    expect(is_ported, "Send every request with api.messages.")
    expect(got == answer, "It returns {got!r}, but the answer is {right!r}.", got=got, right=answer)
    for request, _ in api.exchanges:
        expect(request.get("tools"), "Send tools with every request.")
        expect(request.get("system"), "Send RULES with every request, in the field system.")
    turns = (turn["content"] for turn in api.exchanges[-1][0]["messages"])
    blocks = [block for content in turns if isinstance(content, list) for block in content]
    results = {b["tool_use_id"]: b for b in blocks if b["type"] == "tool_result"}
    done = [results[block["id"]] for block in blocks if block["type"] == "tool_use"]
    expect(len(done) == 3, "Keep every call and its result in the history.")
    found = "37" in text_of(done[0]) and "120" in text_of(done[2])
    expect(found, "The results should hold the stock: 37 for A0045, and 120 for B0012.")
    marks = [bool(result.get("is_error")) for result in done]
    expect(marks == [False, True, False], "Set is_error on the call that failed, and on no other.")


@exercise(
    hint='Each becomes a dict with a "type". Two of the four get another name, as the table shows.',
    solution="""
        def anthropic_choice(choice):
            if isinstance(choice, dict):
                return {"type": "tool", "name": choice["function"]["name"]}
            return {"type": "any" if choice == "required" else choice}
    """,
)
def port_the_choice(anthropic_choice: Any) -> None:
    for word, kind in [("auto", "auto"), ("none", "none"), ("required", "any")]:
        expect_result(anthropic_choice, word, right={"type": kind})
    for name in ("get_inventory", "calculator"):
        named = {"type": "function", "function": {"name": name}}
        expect_result(anthropic_choice, named, right={"type": "tool", "name": name})


@exercise(
    hint="image.url is data:TYPE;base64,DATA. Messages wants the type and the data apart.",
    solution="""
        def image_block(image):
            data = image.url.split(",")[1]
            source = {"type": "base64", "media_type": image.media_type, "data": data}
            return {"type": "image", "source": source}
    """,
)
def port_the_image(image_block: Any) -> None:
    for data, kind in [(ORANGE, "image/png"), (b"GIF89a", "image/gif")]:
        block = expect_type(result_of(image_block, Image(data)), dict)
        is_block = block.get("type") == "image" and isinstance(block.get("source"), dict)
        expect(is_block, 'The block needs "type": "image", and a dict as its "source".')
        encoded = base64.b64encode(data).decode()
        for field, right in {"type": "base64", "media_type": kind, "data": encoded}.items():
            got = block["source"].get(field)
            expect(
                got == right,
                "In the source, {field} is {got!r}, but it should be {right!r}.",
                field=field,
                got=got,
                right=right,
            )
