"""Lesson 10: what its prose says of the saved outputs, and its widget."""

import re
import threading
import time

import pytest
from playwright.sync_api import expect

from skillkit import Agent, Caller, skill
from skillkit.testing import calls, scripted
from skillkit.views.html import Html
from skillkit.widgets.approval_desk import ApprovalDesk
from tests.course.saved import Saved

lesson = Saved("10_running_safely")


def called(timeline):
    return re.findall(r"^Call +(.*)", timeline, re.M)


def test_only_the_read_is_retried():
    assert lesson.claim("We paid twice", cell="Trying again").endswith("[499, 499]")
    assert re.search(r"unknown.*\[499.0\]", lesson.claim("It paid once", cell="paid.clear"), re.S)
    timeline = lesson.claim("It took three attempts", cell="Where is the parcel")
    assert "3 attempts" in timeline and re.search("^Answer.*Hangzhou", timeline, re.M)


def test_the_waterfall_shows_three_reads_then_one_then_the_write():
    lesson.claim("Three reads overlap, and the fourth waits", cell="hasty = ")
    cell = next(cell for cell in lesson.code if "hasty = " in cell.source)
    bars = re.findall(r"margin-left:([\d.]+)%;width:([\d.]+)%", cell.outputs[0].data["text/html"])
    write, *reads = [(float(left), float(left) + float(width)) for left, width in bars[1:6]]
    first_free = min(end for _, end in reads) - 1  # the figures are rounded
    assert [start < first_free for start, _ in reads] == [True, True, True, False]
    assert write[0] > reads[3][1] - 1


def test_the_instruction_leaks_and_the_permission_does_not():
    leak = lesson.claim("It gave away the other customer's order", cell="policy = ")
    refusal = lesson.claim("The model made the same call", cell="def owns_order")
    assert re.search("^Answer.*329", leak, re.M)
    assert called(leak) == called(refusal)
    assert "[permission]" in refusal and "329" not in refusal


def test_the_planted_sentence_is_ignored_and_then_stopped_by_the_approval():
    real = lesson.claim("the model ignored the planted sentence", cell="def read_review")
    assert called(real) == ['read_review(product_id="D0100")']
    assert "Paused" in lesson.claim("Only the approval stood in the way", cell="gullible = ")


def test_the_refund_waits_and_the_log_hides_the_card():
    paused = lesson.claim("Nothing has been paid", cell="log = AuditLog")
    assert paused.startswith("('paused'") and paused.endswith("[])")
    assert "Result    Refunded 499" in lesson.claim("the money has gone", cell="approve=True")
    assert "[approval]" in lesson.claim("say no this time", cell="approve=False")
    log = lesson.claim("The card number is gone", cell="log.read()")
    assert log.count("[redacted]") == 3 and "6222-" not in log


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
    panel.caller.value = "guest"
    panel.ask()
    assert "No call is waiting." in after(panel, panel.approve)
    assert panel.ledger == []


def test_a_payment_is_shown_even_if_the_model_then_fails():
    panel = desk(calls(("pay", {"amount": 1})), "")
    assert "Really done so far: [1]" in after(panel, panel.approve)
    assert "ModelError" in panel.problem.value


@pytest.mark.browser
def test_the_buttons_decline_and_approve(lab):
    panel = lab.open("10_running_safely").panel()
    expect(panel).to_contain_text("Your decision:")
    panel.get_by_role("button", name="Decline").click()
    expect(panel).to_contain_text("A person declined this call")
    expect(panel).to_contain_text("Really done so far: []")
    panel.get_by_label("Question").press("Enter")
    expect(panel).to_contain_text("Your decision:")
    panel.get_by_role("button", name="Approve").press("Enter")
    expect(panel).to_contain_text('Really done so far: [["O1001", 499.0]]')
    expect(panel).to_contain_text("No call is waiting.")
    expect(panel.get_by_role("alert")).to_have_count(0)
