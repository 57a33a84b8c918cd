"""`skillkit ask`, on a scripted server."""

import httpx2
import pytest

from skillkit.cli import main
from skillkit.testing import calls

pytestmark = pytest.mark.usefixtures("env_file")


@pytest.fixture
def replies(server, env_file):
    env_file.write_text(f"SKILLKIT_MODEL=scripted\nSKILLKIT_BASE_URL={server.url}", "utf-8")
    waiting = []
    server.reply = lambda request: waiting.pop(0)
    return waiting


def test_it_shows_each_step_with_the_example_skills(replies, capsys):
    replies += [calls(("calculator", {"num1": 81, "operation": "sqrt"})), "Nine."]
    assert main(["ask", "Root of 81?"]) == 0
    shown = capsys.readouterr().out
    assert shown.index("calculator(") < shown.index("9.0") < shown.index("Nine.")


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
