"""The playground: its chat on scripted models, what its prose says, and the chat in a browser."""

import logging
import re
import threading
import time
from pathlib import Path

import httpx2
import pytest
from playwright.sync_api import expect

from skillkit import Agent, Caller, Model, skill
from skillkit.cli.lab import copy_course
from skillkit.course.code_text import texts
from skillkit.define.files import load_skills
from skillkit.errors import DefinitionError
from skillkit.evaluation import load_cases
from skillkit.examples import EXAMPLES
from skillkit.recording.kernel import execute_recorded
from skillkit.testing import calls, respond, scripted
from skillkit.views.html import Html
from skillkit.widgets import BothModes, Chat
from skillkit.widgets.panel import picture
from tests.course.app_server import until
from tests.course.saved import Saved, output_text
from tests.faulty import Faulty

pytestmark = pytest.mark.usefixtures("env_file")
STOCK = calls(("get_inventory", {"product_id": "A0045"}))
GREET = 'def greet(name: str) -> str:\n    """Greet a person."""\n    return "{} " + name\n'


@pytest.fixture(autouse=True)
def wait_for_the_first_reply(monkeypatch):
    monkeypatch.setattr("skillkit.widgets.chat.chat.FIRST_WAIT", 60)


@pytest.fixture
def order():
    @skill(approval=True)
    def order(quantity: int) -> str:
        """Order units."""
        order.done.append(quantity)
        return "ordered"

    order.done = []
    return order


@pytest.fixture
def release():
    """Ends whatever a test has left hanging."""
    event = threading.Event()
    yield event
    event.set()


def shown(widget):
    return Html(picture(widget)).text


def button(widget, label):
    if getattr(widget, "description", "") == label:
        return widget
    return next(filter(None, (button(c, label) for c in getattr(widget, "children", ()))), None)


def press(chat, label):
    button(chat, label).click()
    chat.wait()


def say(chat, text):
    chat.message.value = text
    press(chat, "Send")


def start(chat, text, *, showing):
    chat.message.value = text
    chat.send()
    until(lambda: showing in shown(chat))


def last_request(chat):
    return chat.runs[-1].rounds[-1].request


def roles(chat):
    return [message["role"] for message in last_request(chat)["messages"]]


def test_a_turn_shows_its_steps_and_the_next_one_remembers_it():
    chat = Chat(EXAMPLES, "Stock?", scripted(STOCK, "<b>37</b> left", "Bye"))
    steps = ["Stock?", 'Call get_inventory(product_id="A0045")', "Result 37", "<b>37</b> left"]
    assert shown(chat.turns).splitlines()[:4] == steps
    say(chat, "Thanks")
    assert roles(chat) == ["user", "assistant", "tool", "assistant", "user"]
    assert chat.message.value == ""
    press(chat, "New chat")
    say(chat, "Hello")
    assert roles(chat) == ["user"]


def test_the_switches_and_settings_shape_the_next_request():
    chat = Chat(EXAMPLES, "Hello", scripted("Hi"))
    chat.picker.switches["calculator"].value = False
    chat.settings.mode.value, chat.settings.instructions.value = "legacy", "Be brief."
    press(chat, "Ask again")
    assert [each["name"] for each in last_request(chat)["functions"]] == ["get_inventory"]
    assert [m["content"] for m in last_request(chat)["messages"]] == ["Be brief.", "Hello"]
    assert "no longer sees this reply" in shown(chat.turns.children[0])


def test_the_picker_takes_a_name_and_a_key_that_was_just_added(env_file):
    chat = Chat(model=scripted("Hi"))
    chat.settings.provider.value = "deepseek"
    assert chat.agent.model.name == chat.settings.name.placeholder
    chat.settings.name.value = "another"
    env_file.write_text("DEEPSEEK_API_KEY=just-added", encoding="utf-8")
    assert (chat.agent.model.label, chat.agent.model.endpoint.key) == (
        "deepseek:another",
        "just-added",
    )
    chat.settings.provider.value = "local"
    assert chat.agent.model.label == "local"


def test_a_corrected_setting_counts_when_you_ask_again(env_file, server):
    def set_up(url, key):
        lines = f"SKILLKIT_MODEL=mine\nSKILLKIT_BASE_URL={url}\nSKILLKIT_API_KEY={key}"
        env_file.write_text(lines, encoding="utf-8")

    set_up(server.url.removeprefix("http://"), "wrong-key")
    chat = Chat(EXAMPLES, "Hello")
    chat.wait()
    assert "The base URL must look like" in shown(chat.turn)
    for key in ("wrong-key", "right-key"):
        set_up(server.url, key)
        press(chat, "Ask again")
        assert server.headers[-1]["Authorization"] == f"Bearer {key}"
    assert chat.settings.provider.labels[:2] == ["mine", "local"]


def test_a_silent_server_holds_up_no_cell_and_stop_hangs_up(monkeypatch):
    monkeypatch.setattr("skillkit.widgets.chat.chat.FIRST_WAIT", 0)
    with Faulty() as server:
        server.reply = lambda _: server.hang()
        chat = Chat(EXAMPLES, "Hello", Model("other", base_url=server.url))
        assert server.hanging.wait(20) and "Waiting for the model" in shown(chat)
        press(chat, "Stop")
        assert server.hung_up.wait(20)
    assert shown(chat.turns) == "Hello\nStopped before the end."


def test_a_whole_agent_keeps_its_store_and_observers_and_is_not_changed(order):
    seen, model = [], scripted(calls(("order", {"quantity": 1})), "Done.")
    options = {"store": "runs.db", "observers": [lambda run, call: seen.append(call)]}
    agent = Agent([order, *EXAMPLES], model, "legacy", "Be brief.", **options)
    chat = Chat(agent)
    chat.picker.switches["calculator"].value = False
    say(chat, "Order")
    assert agent.load(chat.runs[0].id).status == "paused"
    press(chat, "Approve")
    assert agent.load(chat.runs[0].id).answer == "Done." and seen[-2].result == "ordered"
    assert last_request(chat)["messages"][0]["content"] == "Be brief."
    assert [len(last_request(chat)["functions"]), len(agent.skills)] == [2, 3]
    assert len(agent.observers) == 1


def test_what_a_skill_prints_is_shown_in_its_turn_alone(capsys):
    def look() -> int:
        """Look."""
        print("Looking", 1)
        return 1

    chat = Chat([look], "Look", scripted(calls(("look", {})), "Seen"))
    chat.wait()
    print("From a cell")
    assert "Result 1\nPrinted Looking 1\nSeen" in shown(chat.turns)
    assert capsys.readouterr().out == "From a cell\n"


def test_text_shows_before_the_reply_ends_and_stop_keeps_it(release):
    def pieces():
        events = respond({"stream": True}, "One two three four five").text.split("\n\n")
        yield "\n\n".join([*events[:2], ""]).encode()
        release.wait(20)
        yield "\n\n".join(events[2:]).encode()

    reply = httpx2.Response(200, headers={"Content-Type": "text/event-stream"}, content=pieces())
    chat = Chat(model=Model(transport=httpx2.MockTransport(lambda _: reply)))
    start(chat, "Count", showing="One")
    press(chat, "Stop")
    assert shown(chat.turns) == "Count\nOne two\nStopped before the end."


def test_stopping_a_silent_model_frees_the_chat_and_forgets_no_call(release, order):
    def silent(request):
        release.wait(20)
        return calls(("order", {"quantity": 1}))

    chat = Chat([*EXAMPLES, skill(order, approval=False)], model=scripted(STOCK, silent, "Hi"))
    start(chat, "Stock?", showing="Result 37")
    chat.message.value = "Too soon"
    chat.send()
    assert "Wait for the reply" in shown(chat) and len(chat.turns.children) == 1
    press(chat, "Stop")
    say(chat, "Hello")
    assert roles(chat) == ["user", "assistant", "tool", "user"]
    release.set()
    deadline = time.monotonic() + 20
    while chat.runs[0].status == "running" and time.monotonic() < deadline:
        time.sleep(0.01)
    assert (chat.runs[0].status, order.done) == ("stopped", [])


def test_a_download_is_announced_while_it_lasts(release):
    def downloading(request):
        logging.getLogger("skillkit.local").warning("Downloading the model")
        release.wait(20)
        return "Hi"

    chat = Chat(model=scripted(downloading))
    start(chat, "Hello", showing="Downloading the model")
    release.set()
    chat.wait()
    assert "Downloading" not in shown(chat)


def test_a_slow_skill_is_named_while_it_runs_and_can_be_stopped(release):
    def pay() -> bool:
        """Pay."""
        return release.wait(20)

    chat = Chat([pay], model=scripted(calls(("pay", {}))))
    start(chat, "Pay", showing="Running pay…")
    press(chat, "Stop")
    assert "it may have been done" in shown(chat.turns)


def test_each_call_waits_for_its_own_approval(order):
    both = calls(("order", {"quantity": 1}), ("order", {"quantity": 2}))
    chat = Chat([order], "Order", scripted(both, "One is ordered."))
    say(chat, "Something else")
    assert "Approve or decline the call first." in shown(chat) and order.done == []
    first = button(chat, "Approve")
    for _ in range(2):
        first.click()
        chat.wait()
    assert order.done == [1] and "quantity 2" in shown(chat.approval)
    press(chat, "Approve")  # a double click's second half lands on the next call's button
    assert order.done == [1]
    while button(chat, "Decline").disabled:
        time.sleep(0.01)
    press(chat, "Decline")
    assert order.done == [1] and not chat.approval.children
    assert shown(chat.turns).count("Call order") == 2
    assert "declined" in shown(chat.turns) and "One is ordered." in shown(chat.turns)


def test_a_saved_widget_holds_no_secret():
    charge = skill(lambda card: "ok", name="charge", sensitive="card")
    wanted = calls(("charge", {"card": "4111-9999"}))
    chat = Chat([skill(charge, approval=True)], "Pay", scripted(wanted))
    assert "4111-9999" in shown(chat.approval)  # the approver sees it whole
    for panel in (chat, BothModes([charge], "Pay", scripted(wanted, "Done."))):
        saved = panel._repr_mimebundle_()["text/html"]
        assert "[redacted]" in saved and "4111-9999" not in saved


@pytest.mark.parametrize("label", ["Stop", "New chat"])
def test_leaving_an_approval_runs_nothing(label, order):
    chat = Chat([order], "Order", scripted(calls(("order", {"quantity": 1})), "Hi"))
    approve = button(chat, "Approve")
    press(chat, label)
    approve.click()
    say(chat, "Hello")
    assert (order.done, chat.runs[-1].answer) == ([], "Hi")


def test_a_failed_request_is_shown_and_can_be_asked_again(server):
    server.reply = lambda _: httpx2.Response(404, json={"error": {"message": "No such model"}})
    chat = Chat(EXAMPLES, "Hello", Model("other", base_url=server.url))
    assert 'role="alert"' in chat.turn.value and "No such model" in shown(chat.turns)
    server.reply = lambda _: "Hi"
    press(chat, "Ask again")
    assert [message["content"] for message in chat.runs[-1].messages] == ["Hello", "Hi"]


def test_a_caller_opens_a_skill_that_needs_a_permission():
    guarded = skill(EXAMPLES[1], permission="stock")
    for caller, result in [(None, None), (Caller("ann", ["stock"]), 37)]:
        chat = Chat([guarded], "Stock?", scripted(STOCK, "Done"), caller=caller)
        assert chat.runs[0].calls[0].result == result


def test_a_turn_is_saved_once_as_a_case_that_can_be_evaluated():
    model = scripted(lambda sent: "37" if sent["messages"][-1]["role"] == "tool" else STOCK)
    chat = Chat(EXAMPLES, model=model)
    press(chat, "Save as an eval case")
    assert "Type a question first." in shown(chat)
    for question in ("Stock?", "And now?"):
        say(chat, question)
        press(chat, "Save as an eval case")
    press(chat, "Save as an eval case")
    cases = load_cases("my_cases.jsonl")
    assert [(case.question, len(case.history)) for case in cases] == [
        ("Stock?", 0),
        ("And now?", 4),
    ]
    assert 'expects get_inventory(product_id="A0045")' in shown(chat.turn)
    assert len(chat.evaluate().failures) == 0
    chat.settings.first = scripted("No idea.")
    assert len(chat.evaluate().failures) == 2


@pytest.mark.parametrize("decision", [None, "Decline"])
def test_a_call_that_waits_or_was_declined_is_saved(decision, order):
    chat = Chat([order], "Order", scripted(calls(("order", {"quantity": 1})), "As you wish."))
    for label in filter(None, [decision, "Save as an eval case"]):
        press(chat, label)
    assert load_cases("my_cases.jsonl")[0].calls == [
        {"name": "order", "arguments": {"quantity": 1}}
    ]


def test_evaluating_names_the_tick_box_that_a_case_needs(capsys):
    chat = Chat(EXAMPLES, "Stock?", scripted(STOCK, "37"))
    press(chat, "Save as an eval case")
    chat.picker.switches["get_inventory"].value = False
    with pytest.raises(DefinitionError, match="tick get_inventory in the chat"):
        chat.evaluate()
    say(chat, "Thanks")
    press(chat, "Save as an eval case")
    assert len(chat.evaluate().failures) == 0
    assert "Cases left out: 1. To run them, tick get_inventory" in capsys.readouterr().out


def greeting(chat):
    return next(each for each in chat.agent.skills if each.name == "greet")("Ann")


def test_a_file_is_followed_and_a_broken_one_keeps_its_last_skills(tmp_path):
    file, chat = tmp_path / "mine.py", Chat(model=scripted("Hi"))
    file.write_text(GREET.format("Hello"), encoding="utf-8")
    chat.add_file("mine.py")
    assert chat.agent.skills == chat.agent.skills, "an unchanged file was run again"
    file.write_text(GREET.format("Howdy"), encoding="utf-8")
    assert greeting(chat) == "Howdy Ann"
    file.write_text(GREET.format("Hey") + "oops\n", encoding="utf-8")
    assert greeting(chat) == "Howdy Ann"
    assert "mine.py: line 4: NameError" in shown(chat)
    file.unlink()
    assert greeting(chat) == "Howdy Ann" and "can't be read" in shown(chat)
    file.write_text(GREET.format("Hey"), encoding="utf-8")
    assert greeting(chat) == "Hey Ann" and "Error" not in shown(chat)


def test_an_edit_to_an_imported_file_counts_and_a_forgotten_decorator_is_named(tmp_path):
    words, chat = tmp_path / "greeting_words.py", Chat(model=scripted("Hi"))
    words.write_text("WORD = 'Hello'", encoding="utf-8")
    lines = ["from skillkit import skill", "from greeting_words import WORD"]
    lines += ["def joined(name): return f'{WORD} {name}'", "def wave(): pass"]
    lines += ["@skill", "def greet(name: str) -> str: return joined(name)"]
    (tmp_path / "mine.py").write_text("\n".join(lines), encoding="utf-8")
    chat.add_file("mine.py")
    assert greeting(chat) == "Hello Ann"
    assert re.findall(r"(\w+) in mine.py is no skill yet", shown(chat)) == ["wave"]
    words.write_text("WORD = 'Howdy'", encoding="utf-8")
    assert greeting(chat) == "Howdy Ann"
    assert chat.agent.skills == chat.agent.skills, "an unchanged file was run again"


@pytest.mark.parametrize("is_stopped", [False, True])
def test_a_file_that_loops_for_ever_is_ended(is_stopped, tmp_path, monkeypatch):
    file, chat = tmp_path / "mine.py", Chat(model=scripted("Hi"))
    file.write_text(GREET.format("Hello"), encoding="utf-8")
    chat.add_file(file)
    loop = ["try:", " open('began', 'w').close()", " while True: pass"]
    loop += ["finally:", " open('ended', 'w').close()"]
    file.write_text("\n".join(loop), encoding="utf-8")
    monkeypatch.setattr("skillkit.widgets.chat.skill_file.LOAD_SECONDS", 60 if is_stopped else 0.5)
    chat.ask("Hello", [])
    until((tmp_path / "began").exists)
    if is_stopped:
        chat.stop()
    until((tmp_path / "ended").exists)
    until(lambda: "mine.py: It did not finish loading." in shown(chat))
    assert greeting(chat) == "Hello Ann"


def test_the_latest_skill_of_a_name_counts_and_keeps_its_switch(tmp_path):
    def greet(name: str) -> str:
        return "From a cell"

    chat = Chat([greet], model=scripted("Hi"))
    assert "Advice on the definitions" in shown(chat)
    (tmp_path / "mine.py").write_text(GREET.format("Hello"), encoding="utf-8")
    chat.add_file("mine.py")
    assert greeting(chat) == "Hello Ann"
    assert "greet from mine.py is used, and not the older one from a cell." in shown(chat)
    (tmp_path / "mine.py").write_text(GREET.format("Hi").replace("greet", "wave"), "utf-8")
    assert greeting(chat) == "From a cell" and "older one" not in shown(chat)
    (tmp_path / "mine.py").write_text(GREET.format("Hello"), encoding="utf-8")
    assert greeting(chat) == "Hello Ann"
    chat.add(greet)
    assert greeting(chat) == "From a cell"
    chat.picker.switches["greet"].value = False
    chat.add(greet)
    assert chat.agent.skills == []


def test_a_missing_file_is_started_with_working_skills():
    chat = Chat(model=scripted("Hi"))
    chat.add_file("my_skills.py")
    current_time, roll_die = load_skills("my_skills.py")
    assert re.search(r"\d\d:\d\d", current_time()) and roll_die(2) in (1, 2)
    assert list(chat.picker.switches) == ["current_time", "roll_die"]
    assert not chat.picker.notes.value


def test_the_chinese_edition_starts_the_file_in_chinese(monkeypatch):
    monkeypatch.setattr("skillkit.views.language.current", "zh")
    chat = Chat(model=scripted("Hi"))
    chat.add_file("my_skills.py")
    assert load_skills("my_skills.py")[1].description == "掷一次骰子。"
    written = texts(Path("my_skills.py").read_text(encoding="utf-8"))
    assert [text.key for text in written if text.is_english and text.key.isascii()] == []
    assert not chat.picker.notes.value


@pytest.mark.parametrize(
    ("content", "language"), [(GREET.format("你好"), "zh"), ("half written (", "en")]
)
@pytest.mark.usefixtures("quick_kernels")
def test_run_all_leaves_the_readers_file_alone_and_still_replays(content, language, tmp_path):
    copy_course(tmp_path)
    saved = Saved("playground", language)
    folder = tmp_path / saved.say(".", "zh")
    (file := folder / "my_skills.py").write_text(content, encoding="utf-8")
    done, _ = execute_recorded(saved.notebook, folder)
    assert file.read_text(encoding="utf-8") == content
    outputs = [output_text(cell) for cell in done.cells if cell.cell_type == "code"]
    assert outputs == [output_text(cell) for cell in saved.code]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_recorded_turn_finds_none_in_stock(language):
    saved = Saved("playground", language)
    chat = saved.claim(saved.say("None are left", "一件也不剩了"), cell="chat = Chat(")
    call, result = saved.say(("Call", "Result"), ("调用", "结果"))
    answer = saved.say("There are 0 units", "没有库存")
    assert f'{call} get_inventory(product_id="A0046")\n{result} 0\n{answer}' in chat
    assert saved.say("Advice", "建议") not in chat


@pytest.mark.browser
def test_a_whole_conversation_in_the_browser(lab, server, release):
    def reply(request):
        last = request["messages"][-1]
        if last["role"] in ("tool", "function"):
            return f"It says {last['content']}"
        if last["content"] == "Hang":
            release.wait(60)
        wanted = {
            "Order 20 units of A0046": ("place_order", {"product_id": "A0046", "quantity": 20}),
            "Order -5 units of A0046": ("place_order", {"product_id": "A0046", "quantity": -5}),
            "Greet Ann": ("greet", {"name": "Ann"}),
        }.get(last["content"])
        return calls(wanted) if wanted else "\n".join(f"Line {n}" for n in range(30))

    def send(text):
        message.press_sequentially(text)
        message.press("Enter")
        expect(message).to_have_value("")

    def click(label):
        panel.get_by_role("button", name=label, exact=True).click()

    server.reply = reply
    panel = lab.open("playground", server=server).panel()
    expect(panel).to_contain_text("1 request")  # the first reply may come after the cell
    message = panel.get_by_label("Message")
    expect(panel.get_by_label("days_between")).to_be_checked()
    panel.get_by_label("roll_die").uncheck()

    send("Order -5 units of A0046")
    expect(panel).to_contain_text("[rule] The quantity must be 1 or more.")
    expect(panel).to_contain_text("2 requests")
    click("New chat")
    send("Order 20 units of A0046")
    expect(panel).to_contain_text("Run place_order with these arguments?")
    expect(message).to_be_focused()
    assert "roll_die" not in str(server.requests[-1]["tools"])
    panel.get_by_role("button", name="Approve").press("Enter")
    answer = panel.get_by_text("It says Ordered 20 units of A0046.", exact=True)
    expect(answer).to_be_in_viewport()  # the log has followed it down
    expect(panel).to_contain_text("2 requests")
    click("Save as an eval case")
    expect(panel).to_contain_text("Saved in my_cases.jsonl")
    assert load_cases(lab.folder / "my_cases.jsonl")[0].calls[0]["name"] == "place_order"

    send("Hang")
    expect(panel).to_contain_text("Waiting for the model")
    message.fill("Too soon")
    message.press("Enter")
    expect(panel).to_contain_text("Wait for the reply")
    expect(message).to_have_value("Too soon")
    message.clear()
    click("Stop")
    expect(panel).to_contain_text("Stopped before the end.")

    (lab.folder / "my_skills.py").write_text(GREET.format("Hello"), encoding="utf-8")
    send("Greet Ann")
    expect(panel).to_contain_text("It says Hello Ann")
    expect(panel.get_by_label("roll_die")).to_have_count(0)
    panel.get_by_label("Mode", exact=True).select_option("prompt")
    click("Ask again")
    expect(panel).to_contain_text("prompt mode")
    panel.get_by_label("Model", exact=True).select_option("deepseek")
    expect(panel.get_by_label("Model name")).to_be_visible()
    click("New chat")
    expect(panel).not_to_contain_text("Greet Ann")


@pytest.mark.browser
def test_a_double_click_approves_only_the_call_that_was_seen(lab, server):
    orders = [("place_order", {"product_id": "A0046", "quantity": n}) for n in (11, 22)]
    server.reply = lambda sent: calls(*orders) if len(sent["messages"]) > 1 else "None."
    panel = lab.open("playground", server=server).panel()
    expect(panel).to_contain_text("1 request")  # the first reply may come after the cell
    panel.get_by_label("Message").fill("Order twice")
    panel.get_by_label("Message").press("Enter")
    approve = panel.get_by_role("button", name="Approve")
    approve.dblclick()
    expect(panel).to_contain_text("Ordered 11 units")
    expect(panel).to_contain_text("quantity 22")
    expect(panel).not_to_contain_text("Ordered 22 units")
