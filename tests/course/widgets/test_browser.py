"""Each lesson's "Try it" in a real JupyterLab. What has no recording goes to a faulty server."""

import re

import pytest
from playwright.sync_api import expect

from skillkit.testing import calls
from tests.course.widgets import test_project_board as board
from tests.faulty import Faulty

pytestmark = pytest.mark.browser
STOCK = calls(("get_inventory", {"product_id": "B0012"}))


@pytest.fixture
def server():
    with Faulty() as server:
        yield server


@pytest.fixture
def lesson(lab, server):
    return lambda name: lab.open(name, server=server, recordings="first").panel()


def button(panel, name):
    return panel.get_by_role("button", name=name, exact=True)


def enter(field, text):
    field.fill(text)
    field.press("Enter")


def in_turn(*replies):
    """A server's replies. A function stands for a fault, and the last reply is repeated."""
    left = list(replies)

    def reply(request):
        given = left.pop(0) if len(left) > 1 else left[0]
        return given() if callable(given) else given

    return reply


def is_just_under(notice, control):
    below, above = notice.bounding_box(), control.bounding_box()
    return 0 <= below["y"] - (above["y"] + above["height"]) < 60


def stop(panel, server):
    assert server.hanging.wait(30)
    button(panel, "Stop").click()
    assert server.hung_up.wait(10)
    expect(panel.get_by_text("Stopped before the end.")).to_have_count(1)
    expect(button(panel, "Stop")).to_be_hidden()


def survives_a_bad_server(panel, server, ask, control, old):
    """It refuses, then hangs. `old` is a part of the earlier result, which must not stay."""
    expect(panel).to_contain_text(old)
    server.reply = in_turn(server.refuse)
    ask()
    expect(panel.get_by_role("alert")).to_contain_text("The key was refused")
    expect(button(panel, "Stop")).to_be_hidden()
    expect(panel).not_to_contain_text(old)
    assert is_just_under(panel.get_by_role("alert"), control)
    server.reply = in_turn(server.hang)
    ask()
    stop(panel, server)
    expect(panel.get_by_role("alert")).to_have_count(0)


def asking(field, text):
    return lambda: enter(field, text), field


def test_lesson_1(lab, lesson, server):
    panel = lesson("01_first_call")
    question = panel.get_by_label("Question")
    enter(question, "")
    expect(panel).to_contain_text("Type a question first.")
    survives_a_bad_server(panel, server, *asking(question, "And 7 times 6?"), old='"C0731"')
    server.requests.clear()
    server.reply = in_turn("I can't know.", STOCK, "Here you are.")
    question.fill("")
    with lab.busy():
        question.press_sequentially("Stock of B0012?")
        button(panel, "Ask").dblclick()
    expect(panel).to_contain_text("Here you are.")
    assert [r["messages"][0]["content"] for r in server.requests] == ["Stock of B0012?"] * 3


def test_a_chinese_lesson_after_save_restart_and_reload(lab):
    panel = lab.open("zh/01_first_call").panel()
    expect(button(panel, "提问")).to_be_visible()
    expect(panel).to_contain_text("录制回放")
    expect(panel.get_by_text("内核已重启")).to_be_hidden()
    lab.command("docmanager:save")
    lab.restart()
    expect(panel.get_by_text("内核已重启")).to_be_visible()
    lab.reload()
    expect(lab.page.get_by_text("在 Jupyter 中运行此单元格即可使用")).to_be_attached()
    expect(lab.page.get_by_text("model not found")).to_have_count(0)


def test_lesson_2(lab, lesson):
    panel = lesson("02_defining_a_skill")
    expect(panel).to_contain_text("Result 26.22")
    text, metres = panel.get_by_label("Definition", exact=True), panel.get_by_label("metres *")
    panel.get_by_label("unit", exact=True).select_option('"ft"')
    enter(metres, "-5")
    expect(panel).to_contain_text("Result -16.4")
    bounded = text.input_value().replace('"required": true', '"required": true, "minimum": 0')
    with lab.busy():
        text.fill(bounded)
        button(panel, "Call it").press("Enter")
    expect(panel).to_contain_text("Invalid arguments")
    text.fill(re.sub(r"Convert a length[^\"]*", "Does stuff", bounded))
    expect(panel).to_contain_text("could be any skill")
    text.fill(bounded.replace('"metres"', '"length"'))
    expect(panel).to_contain_text("doesn't match the function")
    panel.get_by_role("checkbox").uncheck()
    panel.get_by_label("length *").fill("3")
    button(panel, "Call it").click()
    expect(panel).to_contain_text(re.compile(r'Result \{"length": 3(\.0)?, "unit": "ft"\}'))


def test_lesson_3(lesson, server):
    panel = lesson("03_prompt_calling")
    sample, reply = panel.get_by_label("Sample"), panel.get_by_label("Reply", exact=True)
    panel.get_by_label("Prompt").fill("A new prompt")
    ask = button(panel, "Ask")
    survives_a_bad_server(panel, server, ask.click, ask, old='get_inventory(product_id="A0045")')
    assert server.requests[0]["messages"][0]["content"] == "A new prompt"
    for _ in range(2):
        sample.select_option("cut off")
        expect(panel).to_contain_text("it was cut off")
        reply.fill("")
        reply.press_sequentially("<b>Hello</b>")
        expect(panel).to_contain_text("Answer <b>Hello</b>")
        expect(sample).to_have_value("")


def test_lesson_4(lesson, server):
    panel = lesson("04_native_calling")
    question = panel.get_by_label("Question")
    survives_a_bad_server(panel, server, *asking(question, "And B0012?"), old="tool_call_id")
    no_tools = server.refuse("This model does not support tools", 400)
    written = '{"name": "get_inventory", "arguments": {"product_id": "B0012"}}'
    server.reply = in_turn(no_tools, written, "Here you are.")
    question.press("Enter")
    expect(panel).to_contain_text("Answer Here you are.")
    expect(panel.get_by_role("alert")).to_contain_text('Use mode="prompt"')


def test_lesson_13(lesson, server):
    panel = lesson("13_inside_the_model")
    expect(panel).to_contain_text("c forbidden")
    panel.get_by_role("slider").press("Home")
    expect(panel).to_contain_text("<tool_call> written")
    button(panel, "Next").dblclick()
    expect(panel).to_contain_text("name written")
    question = panel.get_by_label("Question")
    survives_a_bad_server(panel, server, *asking(question, "A few lattes"), old="name written")
    server.reply = in_turn("How many?")
    panel.get_by_label("tool_choice").select_option("none")
    expect(panel).to_contain_text("did not report its tokens")
    expect(panel).to_contain_text("Answer How many?")
    assert server.requests[-1]["tool_choice"] == "none"


def test_lesson_14(lesson, server):
    panel = lesson("14_other_apis")
    question, part = panel.get_by_label("Question"), panel.get_by_label("Part")
    part.select_option("The last request, without tools")
    for field in ("tool_call_id", "function_call_output", "tool_use_id"):
        expect(panel).to_contain_text(field)
    survives_a_bad_server(panel, server, *asking(question, "And Z9999?"), old="tool_use_id")
    server.reply = in_turn(calls(("get_inventory", {"product_id": "Z9999"})), "There is none.")
    question.press("Enter")
    expect(panel.locator("pre", has_text="no product with the code Z9999")).to_have_count(3)
    server.reply = in_turn("Hello to you.")
    enter(question, "Hello")
    part.select_option("The last reply")
    expect(panel.locator("pre", has_text="Hello to you.")).to_have_count(3)


def test_lesson_5(lesson, server):
    panel = lesson("05_parameter_extraction")
    sentence = panel.get_by_label("Sentence")
    survives_a_bad_server(panel, server, *asking(sentence, "my wife and I"), old="Comes from")
    trip = {"origin": "苏州", "destination": "合肥", "day": "2027-01-05", "people": 1}
    server.reply = in_turn(calls(("find_trains", trip)))
    enter(sentence, "帮我查一下明天苏州到合肥的车")
    expect(panel.get_by_role("row", name="2027-01-05")).to_contain_text("明天")
    expect(panel.get_by_role("row", name="people")).to_contain_text("No words match")


def test_lesson_6(lab, lesson):
    panel = lesson("06_execution")
    example, arguments = panel.get_by_label("Example"), panel.get_by_label("Arguments")
    for _ in range(2):
        example.select_option("Division by zero")
        expect(panel).to_contain_text("ZeroDivisionError")
        with lab.busy():
            arguments.fill("")
            arguments.press_sequentially('{"a": 10, "b": 4}')
            arguments.press("Enter")
        expect(panel).to_contain_text("Result 2.5")
        expect(example).to_have_value("(your own)")
    panel.get_by_label("Skill").fill("Divide")
    button(panel, "Send").click()
    expect(panel.get_by_text("not reached", exact=True)).to_have_count(3)


def test_lesson_7(lab, lesson, server):
    panel = lesson("07_returning_results")
    expect(panel).to_contain_text("Message 3 of 6")
    button(panel, "Back").dblclick()
    expect(panel).to_contain_text("Message 1 of 6")
    for _ in range(5):
        button(panel, "Next").press("Enter")
    expect(panel).to_contain_text("so the loop ends")
    panel.get_by_role("slider").press("ArrowLeft")
    expect(panel).to_contain_text("Message 5 of 6")
    question = panel.get_by_label("Question")
    survives_a_bad_server(panel, server, *asking(question, "And B0012?"), old="C0731")
    server.reply = in_turn(STOCK, server.break_off)
    question.press("Enter")
    expect(panel.get_by_role("alert")).to_contain_text("broke off")
    expect(panel.get_by_text('get_inventory(product_id="B0012")')).to_have_count(1)


def test_lesson_8(lesson, server):
    panel = lesson("08_many_skills")
    expect(panel).to_contain_text("1. get_invoice")
    panel.get_by_label("Keywords").press("Space")
    expect(panel).not_to_contain_text(". get_invoice")
    enter(panel.get_by_label("Question"), "请取消订单 O1005。")
    expect(panel).to_contain_text("1. cancel_order")
    panel.get_by_role("slider").press("ArrowRight")
    expect(panel).to_contain_text("9. ")
    offer = button(panel, "Offer these to the model")
    server.reply = in_turn("Which order?")
    offer.click()
    survives_a_bad_server(panel, server, offer.click, offer, old="Which order?")
    panel.get_by_label("A model picks the domain").check()
    stop(panel, server)


def test_lesson_9(lesson):
    panel = lesson("09_long_tasks")
    expect(panel).to_contain_text("384 tokens the goal is lost")
    slider = panel.get_by_role("slider")
    slider.press("ArrowLeft")
    expect(panel).not_to_contain_text("384 tokens")
    expect(panel.get_by_text("goal kept, calls paired")).to_have_count(1)
    slider.press("End")
    expect(panel.get_by_text("goal kept, calls paired")).to_have_count(2)
    expect(panel).not_to_contain_text("Notes on earlier steps")
    slider.press("Home")
    expect(panel).to_contain_text("over the budget")


def test_lesson_10(lab, lesson, server):
    panel = lesson("10_running_safely")
    question, caller = panel.get_by_label("Question"), panel.get_by_label("Caller")
    button(panel, "Decline").click()
    expect(panel).to_contain_text("A person declined this call")
    question.press("Enter")
    expect(panel).to_contain_text("Your decision:")
    with lab.busy():
        caller.select_option("guest")
        button(panel, "Approve").click()
    expect(panel).to_contain_text("Really done so far: []No call is waiting.")

    caller.select_option("C001")
    refunds = [("refund", {"order_id": "O1001", "amount": n, "card": "6222"}) for n in (201, 202)]
    server.reply = in_turn(calls(*refunds), server.break_off)
    enter(question, "Refund 201 and 202 yuan for O1001 to card 6222.")
    expect(panel).to_contain_text("Your decision:")
    button(panel, "Approve").dblclick(delay=120)
    expect(panel).to_contain_text('[["O1001", 201.0]]Your decision:')
    button(panel, "Approve").click()
    expect(panel.get_by_role("alert")).to_contain_text("broke off")
    assert is_just_under(panel.get_by_role("alert"), button(panel, "Approve"))
    expect(panel.get_by_text("Refunded 202")).to_have_count(2)  # the result, and its folded request
    survives_a_bad_server(panel, server, *asking(question, "Refund 5000."), old="Refunded")
    expect(panel).to_contain_text('Really done so far: [["O1001", 201.0], ["O1001", 202.0]]')


def test_lesson_11(lesson, server):
    panel = lesson("11_evaluation")
    description = panel.get_by_label("Description")
    survives_a_bad_server(panel, server, *asking(description, "Parcels."), old="Exact match")
    panel.get_by_label("Skill").select_option("get_invoice")
    expect(description).to_have_value(re.compile("^Get the invoice"))
    button(panel, "Evaluate").press("Enter")
    expect(panel).to_contain_text("a change of +0%")


def test_lesson_12(lab, lesson):
    panel = lesson("12_connecting")
    button(panel, "Roll back").click()
    expect(panel).to_contain_text("no earlier version")
    editor = panel.get_by_label("policy.py")
    text = editor.input_value()

    def save(text, badge, gets):
        editor.fill(text)
        button(panel, "Save and reload").click()
        expect(panel.get_by_role("status").first).to_contain_text(badge)
        expect(panel).to_contain_text(f"Result {gets} yuan")

    save(text, "nothing changed", 1200)
    save(text.replace("60", "650"), "This file is live", 1300)
    save(text.replace("60", "700").replace(")", "", 1), "This file is held", 1300)
    save(text.replace("60", "700").replace('kind="read", ', ""), "write with hotel_allowance", 1300)
    button(panel, "Approve").click()
    expect(panel).to_contain_text("Result 1400 yuan")
    button(panel, "Roll back").dblclick()
    expect(panel).to_contain_text("Callers get version 3 until")
    expect(panel).to_contain_text("Result 1300 yuan")
    expect(lab.page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)


def test_lesson_15(lesson):
    panel = lesson("15_fine_tuning")
    expect(panel).to_contain_text("Wrong among those: 0.")
    slider = panel.get_by_role("slider")
    slider.press("Home")
    expect(panel).to_contain_text(re.compile(r"Wrong among those: [1-9]"))
    slider.press("End")
    expect(panel).to_contain_text("Kept: 0. Wrong among those: 0. Handed over: 16.")
    question = panel.get_by_label("Question")
    enter(question, "Is there a pool?")
    expect(panel.get_by_role("alert")).to_contain_text("Train it yourself")
    assert is_just_under(panel.get_by_role("alert"), question)
    expect(panel).not_to_contain_text("room=508")
    enter(question, "Am I too late for breakfast?")
    expect(panel).to_contain_text(re.compile(r"breakfast_hours [\d.]+% sure"))


def test_lesson_16(lab, lesson, server):
    panel = lesson("16_project")
    button(panel, "Check my files").dblclick()
    expect(panel.get_by_text("to do", exact=True)).to_have_count(3)
    play = button(panel, "Play the conversations")
    server.reply = in_turn(calls(("count_copies", {"title": "Emma"})), "Two.")
    play.click()
    expect(panel.get_by_role("row", name="Pass the conversations")).to_contain_text("done")
    survives_a_bad_server(panel, server, play.click, play, old="Exact match")
    (lab.folder / "my_assistant.py").write_text(board.ASSISTANT, encoding="utf-8")
    (lab.folder / "my_conversations.yaml").write_text(board.CONVERSATIONS, encoding="utf-8")
    server.reply = board.librarian
    play.click()
    expect(panel).to_contain_text("skillkit app --skills my_assistant.py")
    expect(lab.page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
