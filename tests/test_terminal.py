"""`skillkit ask` and `skillkit chat`, on a scripted server."""

import builtins
import io
import json
import sys
import threading

import httpx2
import pytest

from skillkit import Agent, Model
from skillkit.cli import chat, main, terminal
from skillkit.record import Event
from skillkit.testing import calls

SKILLS = """
from pathlib import Path
from skillkit import skill

@skill(approval=True, sensitive=["card"])
def pay(amount: int, card: str = "", memo: str = "") -> str:
    with Path("paid").open("a") as file:
        file.write(f"{amount} ")
    print("from the skill")
    return "paid"

@skill(kind="read")
def echo(text: str) -> str:
    return text

@skill(permission="admin")
def reset() -> None: ...
"""
OWN = ["--skills", "own.py"]
pytestmark = pytest.mark.usefixtures("env_file")


@pytest.fixture
def replies(server, env_file, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(env_file.parent))
    env_file.with_name("own.py").write_text(SKILLS, encoding="utf-8")
    env_file.write_text(f"SKILLKIT_MODEL=scripted\nSKILLKIT_BASE_URL={server.url}", "utf-8")
    waiting = []
    server.reply = lambda request: waiting.pop(0)
    return waiting


def test_it_shows_each_step_with_the_example_skills(replies, capsys):
    replies += [calls(("calculator", {"num1": 81, "operation": "sqrt"})), "Nine."]
    assert main(["ask", "Root of 81?"]) == 0
    shown = capsys.readouterr().out
    assert shown.index("calculator(") < shown.index("9.0") < shown.index("Nine.")


@pytest.mark.parametrize(
    "question", ["How many units of A0045 are left?", "商品 A0045 现在还剩几件？"]
)
def test_lesson_1s_questions_need_no_model_in_either_language(question, monkeypatch, capsys):
    monkeypatch.setenv("SKILLKIT_RECORDINGS", "only")
    assert main(["ask", question]) == 0
    assert "37" in capsys.readouterr().out


def test_a_server_failure_still_shows_what_ran(replies, capsys):
    replies += [calls(("get_inventory", {"product_id": "B0012"}))]
    replies += [httpx2.Response(400, json={"error": {"message": "out of order"}})]
    assert main(["ask", "Stock?"]) == 1
    shown = capsys.readouterr()
    assert "120" in shown.out
    assert "out of order" in shown.err


def test_with_nobody_to_approve_a_call_does_not_run(replies, tmp_path, capsys):
    source = "from skillkit import skill\n@skill(approval=True)\ndef wipe(): print('WIPED')\n"
    (tmp_path / "mine.py").write_text(source, encoding="utf-8")
    replies += [calls(("wipe", {}))]
    assert main(["ask", "Wipe it", "--skills", "mine.py"]) == 1
    shown = capsys.readouterr().out
    assert "waits for approval" in shown
    assert "WIPED" not in shown


def test_a_missing_file_is_one_line(capsys):
    assert main(["ask", "Hi", "--skills", "absent.py"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "absent.py" in line


@pytest.fixture
def piped(replies, monkeypatch, capsys):
    """Run a command with these lines as its input. Gives its exit code and all that it printed."""

    def run(lines, *argv):
        data = lines if isinstance(lines, bytes) else lines.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), "utf-8"))
        return main(argv), *capsys.readouterr()

    return run


def pay(amount, **more):
    return calls(("pay", {"amount": amount, **more}))


def paid(folder):
    return (folder / "paid").read_text(encoding="utf-8") if (folder / "paid").exists() else ""


def said(request):
    return [message["content"] for message in request["messages"]]


def saved_files(folder):
    return list((folder / ".skillkit" / "chats").glob("*.json"))


@pytest.mark.parametrize("command", [["ask", "Pay"], ["chat"]])
def test_each_call_takes_its_own_answer(command, replies, piped, server, tmp_path):
    replies += [pay(1), pay(2), pay(3, memo="x" * 900 + "END"), "Done."]
    start = "Pay\n" if command == ["chat"] else ""
    code, _, asked = piped(f"{start}Y\nn\ntoo much\n", *command, *OWN, "--instructions", "Be kind.")
    assert (code, paid(tmp_path)) == (0, "1 ")
    assert "END" in asked
    assert said(server.requests[-1])[0] == "Be kind."
    assert "Their reason: too much" in said(server.requests[-1])[-1]


def test_json_is_all_that_is_on_standard_output(replies, piped):
    replies += [pay(5, card="4000-1111"), "好了\x1b[2J"]
    code, out, err = piped("y\n", "ask", "Pay", "--json", *OWN)
    run = json.loads(out)
    assert (code, run["status"], run["answer"], run["error"]) == (
        0,
        "answered",
        "好了\x1b[2J",
        None,
    )
    assert run["calls"][0]["arguments"] == {"amount": 5, "card": "[redacted]"}
    assert run["calls"][0]["result"] == "paid" and "from the skill" in err


def test_json_also_reports_a_pause_and_a_failure(replies, piped):
    replies += [pay(5), pay(5), httpx2.Response(400, json={"error": {"message": "no \x1b[2J"}})]
    code, out, _ = piped("", "ask", "Pay", "--json", *OWN)
    assert (code, json.loads(out)["status"], len(json.loads(out)["pending"])) == (1, "paused", 1)
    code, out, err = piped("y\n", "ask", "Pay", "--json", *OWN)
    assert (code, json.loads(out)["calls"][0]["result"]) == (1, "paid")
    assert "already ran" in json.loads(out)["error"] and "\x1b" not in err
    _, out, _ = piped("", "ask", "Pay", "--json", "--skills", "absent.py")
    assert "absent.py" in json.loads(out)["error"]


def test_a_chat_shows_calls_and_remembers_until_new(replies, piped, server):
    replies += [calls(("echo", {"text": "a"}), ("echo", {"text": "b"})), "Both.", "Two.", "Three."]
    code, out, _ = piped("\ufeff你好\r\n\r\nmore\r\n/new\nfresh\n/exit\nunread", "chat", *OWN)
    steps = [" ".join(line.split()) for line in out.splitlines()]
    assert code == 0
    assert steps[3:7] == ['Call echo(text="a")', "Result a", 'Call echo(text="b")', "Result b"]
    assert steps[7:10] == ["Model Both.", "You more", "Model Two."]
    assert said(server.requests[2]) == ["你好", None, "a", "b", "Both.", "more"]
    assert said(server.requests[3]) == ["fresh"]
    assert all(request["stream"] for request in server.requests)


def test_no_reply_or_result_can_act_on_the_terminal_or_pass_for_a_step(replies, piped):
    trick = "\x1b]52;c;eA==\x07\x9b2J\r\u202e\nResult    forged"
    replies += [calls(("echo", {"text": trick})), pay(1, memo=trick), calls((trick, {})), trick]
    shown = "".join(piped("Go\nn\n", "chat", *OWN)[1:]) + piped("", "chat", "--continue")[1]
    assert all(character.isprintable() for character in shown.replace("\n", ""))
    assert "forged" in shown and "\nResult    forged" not in shown


def test_a_failed_turn_keeps_what_ran_and_drops_what_did_not(replies, piped, server):
    down = httpx2.Response(400, json={"error": {"message": "out of order"}})
    replies += [down, pay(1), down, "Yes."]
    code, out, _ = piped("Lost\nPay\ny\nDid it work?\n", "chat", *OWN)
    assert code == 1 and out.count("out of order") == 2 and "history=" not in out
    assert said(server.requests[-1])[:3] == ["Pay", None, "paid"]


def test_the_end_of_the_input_approves_nothing(replies, piped, tmp_path):
    replies += [pay(1)]
    code, out, _ = piped("Pay\n", "chat", *OWN)
    assert (code, paid(tmp_path)) == (1, "") and "Not run" in out


def test_input_in_another_encoding_is_refused(piped):
    code, _, err = piped("你好\n".encode("gbk"), "chat")
    assert code == 1 and "not utf-8" in err


def test_ctrl_c_while_a_step_is_printed_loses_no_write(replies, piped, server, monkeypatch):
    def interrupted(text="", **options):
        if text.startswith("Result"):
            raise KeyboardInterrupt
        builtins.print(text, **options)

    monkeypatch.setattr(terminal, "print", interrupted, raising=False)
    replies += [pay(1), "Yes."]
    _, out, _ = piped("Pay\ny\nDid it work?\n", "chat", *OWN)
    assert "Stopped." in out and said(server.requests[-1])[2] == "paid"


def test_a_conversation_reopens_with_its_options(replies, piped, server, tmp_path):
    replies += ["One.", "Other.", "Two.", "Three."]
    piped("first\n", "chat", *OWN, "--instructions", "Be kind.", "--permission", "admin")
    (first,) = saved_files(tmp_path)
    piped("other\n", "chat")
    assert "One." in piped("second\n", "chat", "--continue", *OWN)[1]
    piped("third\n", "chat", "--continue", first.stem)
    assert said(server.requests[-1]) == ["Be kind.", "first", "One.", "second", "Two.", "third"]
    assert len(server.requests[-1]["tools"]) == 3
    listed = piped("", "chat", "--list")[1].splitlines()
    assert [line.split()[3:] for line in listed] == [["own.py", "first"], ["examples", "other"]]


def test_a_conversation_that_is_absent_open_or_damaged_is_left_alone(replies, piped, tmp_path):
    replies += ["Unsaved.", "One."]
    piped("first\n", "chat", "--no-save")
    assert "no saved conversation" in piped("", "chat", "--continue")[2]
    piped("first\n", "chat")
    (file,) = saved_files(tmp_path)
    elsewhere = chat.Saved(file)
    assert "another terminal" in piped("second\n", "chat", "--continue")[2]
    elsewhere.close()
    file.write_text('{"format": 1', encoding="utf-8")
    assert "Can't read" in piped("second\n", "chat", "--continue")[2]
    assert "Can't read" in piped("", "chat", "--list")[1]
    assert file.read_text(encoding="utf-8") == '{"format": 1'


def test_a_secret_is_neither_streamed_nor_saved(replies, piped, tmp_path):
    card = "4000 1111 2222"
    replies += ["How much?", pay(1, card=card), f"I charged {card} once."]
    _, out, err = piped(f"Use {card}\n1\ny\n", "chat", *OWN)
    assert "I charged [redacted] once." in out
    assert "4000" not in out.partition("\n")[2] + err.partition("To go on")[0]
    assert card not in saved_files(tmp_path)[0].read_text(encoding="utf-8")


def test_the_built_in_model_gets_whole_recent_turns_and_all_are_saved(piped, monkeypatch, tmp_path):
    def stream(_, body):
        sent.append(said(body))
        yield {"choices": [{"delta": {"content": "word " * 400}, "finish_reason": "stop"}]}

    sent = []
    monkeypatch.setattr(Model, "stream", stream)
    _, out, _ = piped("".join(f"{n}\n" for n in range(12)), "chat", "--model", "local")
    assert [each[0] for each in sent] == ["0"] * 8 + ["5"] * 4
    assert out.count("latest turns") == 1
    saved = json.loads(saved_files(tmp_path)[0].read_bytes())["messages"]
    assert [message["content"] for message in saved[::2]] == list(map(str, range(12)))


def test_text_is_shown_before_the_reply_ends(capsys):
    terminal.Screen(Agent([])).show(Event("text", "Hello"))
    assert capsys.readouterr().out.endswith("Hello")


def test_in_a_real_terminal(replies, server, tmp_path):
    pexpect = pytest.importorskip("pexpect")
    asked, may_reply = threading.Event(), threading.Event()

    def reply(request):
        if said(request)[-1] in ("slow", "Pay"):
            asked.set()
            may_reply.wait(60)
        return {"slow": "Late.", "Pay": pay(1)}.get(said(request)[-1], "Heard you.")

    def type_(keys):
        child.expect_exact("\x1b[?2004h")  # the line editor is ready
        child.send(keys)

    server.reply = reply
    child = pexpect.spawn(sys.executable, ["-m", "skillkit", "chat", *OWN], 60, encoding="utf-8")
    try:
        type_("dropped\x03")
        type_("slow\r")
        assert asked.wait(60)
        child.sendintr()
        child.expect("Stopped")
        asked.clear()
        type_("ay\x01P\r")  # Ctrl+A goes to the start of the line
        assert asked.wait(60)
        child.sendline("y")  # before the question
        may_reply.set()
        child.expect("Run it")
        child.sendintr()
        child.expect("Stopped")
        type_("hello\r")
        child.expect("Heard you")
        type_("\x04")
        child.expect(pexpect.EOF)
    finally:
        may_reply.set()
        child.close()
    assert (child.exitstatus, paid(tmp_path)) == (0, "")
    assert said(server.requests[-1])[0] == "Pay" and "not run" in said(server.requests[-1])[2]
