"""Lesson 16's widget."""

import pytest

from skillkit.testing import calls
from skillkit.views.html import Html
from skillkit.widgets import ProjectBoard

ASSISTANT = '''
from pathlib import Path
from skillkit import Agent, skill

@skill(kind="read")
def count_copies(title: str) -> int:
    """Count the copies of a book that are on the shelf.

    Args:
        title: The book's title.
    """
    return 2

@skill(permission="borrow")
def borrow_emma() -> str:
    """Borrow the novel Emma from the library."""
    Path(__file__).with_name("borrowed").touch()
    return "yours"

agent = Agent([count_copies, borrow_emma], instructions="You work in a library.")
'''
CONVERSATIONS = """
- turns:
    - question: Is Emma in?
      calls: [{name: count_copies, result: 2}]
      says: 2
    - question: Borrow it.
      calls: [{name: borrow_emma}]
- {question: Hello, never_calls: "*"}
- {question: Thanks, never_calls: "*"}
- {question: Bye, never_calls: "*"}
"""


def librarian(request):
    wanted = {"Is Emma in?": ("count_copies", {"title": "Emma"}), "Borrow it.": ("borrow_emma", {})}
    call = wanted.get(request["messages"][-1]["content"])
    return calls(call) if call else "We have 2."


@pytest.fixture
def board(env_file, server):
    env_file.write_text(f"SKILLKIT_MODEL=other\nSKILLKIT_BASE_URL={server.url}", encoding="utf-8")
    server.reply = librarian
    return ProjectBoard(ASSISTANT, CONVERSATIONS)


def press(board, button):
    button.click()
    board.wait()
    return Html(board.screen.value + board.problem.value).text


def test_it_creates_the_files_on_a_click_and_never_overwrites(board, server):
    assert not board.assistant.exists()
    assert press(board, board.look).count("| done") == 3
    board.cases.write_text("- {question: Hello, calls: []}", encoding="utf-8")
    shown = press(board, board.look)
    assert all(lack in shown for lack in ("4 conversations", "says", "two turns", "never_calls"))
    assert not server.requests


@pytest.mark.parametrize(
    ("old", "new", "lack"),
    [
        ('permission="borrow"', "", "borrow_emma is a write"),
        ('permission="borrow"', 'kind="read"', "changes something"),
        ('kind="read"', "approval=True", 'with kind="read"'),
        ("You work in a library.", "", "instructions"),
        ("title: The book's title.", "", "[undescribed]"),
        ("return 2", "return (", "SyntaxError"),
    ],
)
def test_it_says_what_the_assistant_lacks(board, old, new, lack):
    board.assistant.write_text(ASSISTANT.replace(old, new), encoding="utf-8")
    assert lack in press(board, board.look)
    assert "skillkit app" not in press(board, board.play)


def test_the_command_comes_when_all_pass_and_a_write_runs_only_if_asked(board):
    command = "skillkit app --skills my_assistant.py --caller me --permission borrow"
    assert command in press(board, board.play)
    assert not board.assistant.with_name("borrowed").exists()
    board.really.value = True
    assert command in press(board, board.play)
    assert board.assistant.with_name("borrowed").exists()


def test_a_failure_is_shown_with_its_reason(board, server):
    server.reply = lambda request: "<b>No idea.</b>"
    shown = press(board, board.play)
    assert "3 of 4 conversations pass" in shown and "missing call to count_copies" in shown
    assert "<b>No idea.</b>" in shown and "skillkit app" not in shown
