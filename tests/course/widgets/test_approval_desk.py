"""Lesson 10's widget."""

import threading
import time

from skillkit import Agent, Caller, skill
from skillkit.testing import calls, scripted
from skillkit.views.html import Html
from skillkit.widgets.approval_desk import ApprovalDesk
from skillkit.widgets.panel import picture


def desk(*replies):
    ledger = []

    @skill(permission="pay", approval=True)
    def pay(amount: int) -> str:
        """Pay an amount."""
        ledger.append(amount)
        return "paid"

    callers = [Caller("ann", ["pay"]), Caller("guest")]
    return ApprovalDesk(Agent([pay], scripted(*replies)), "Pay.", callers, ledger)


def after(panel, *buttons):
    for button in buttons:
        button.click()
    panel.wait()
    return Html(panel.screen.value).text


def test_each_call_needs_a_click_of_its_own():
    panel = desk(calls(("pay", {"amount": 1}), ("pay", {"amount": 2})), "Done.")
    assert "Your decision: pay(amount=1)" in after(panel)
    busy = threading.Event()
    panel.later(busy.wait)
    panel.approve.click()
    panel.approve.click()  # a double click must not approve the second call unseen
    busy.set()
    assert "Your decision: pay(amount=2)" in after(panel)
    # The second click may also come once the next call is shown, before anyone can read it.
    assert "Your decision: pay(amount=2)" in after(panel, panel.approve)
    while panel.decline.disabled:
        time.sleep(0.01)
    assert "No call is waiting." in after(panel, panel.decline)
    assert "Really done so far: [1]" in after(panel, panel.approve)
    assert not panel.problem.value


def test_the_chosen_caller_is_the_one_who_asks():
    panel = desk(calls(("pay", {"amount": 1})))
    panel.caller.value = panel.caller.choices["guest"]
    assert "No call is waiting." in after(panel, panel.approve)  # ann's call has gone
    panel.ask()
    assert "No call is waiting." in after(panel, panel.approve)
    assert panel.ledger == []


def test_a_payment_is_shown_even_if_the_model_then_fails():
    panel = desk(calls(("pay", {"amount": 1})), "")
    assert "Really done so far: [1]" in after(panel, panel.approve)
    assert "ModelError" in panel.problem.value
    assert picture(panel).text.count("pay(amount=1)") == 1
    panel.do(panel.ask)
    assert "Really done so far: [1]" in after(panel)
    assert "pay(" not in picture(panel).text


def test_a_payment_is_shown_while_the_model_is_still_silent():
    seen = []
    panel = desk(calls(("pay", {"amount": 1})), lambda _: seen.append(picture(panel).text) or "OK")
    after(panel, panel.approve)
    assert "Really done so far: [1]\nNo call is waiting." in seen[0]
