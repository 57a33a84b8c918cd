"""Lesson 10: what its prose says of the saved outputs."""

import re

from tests.course.saved import Saved

lesson = Saved("10_running_safely")


def called(timeline):
    return re.findall(r"^Call +(.*)", timeline, re.M)


def test_only_the_read_is_retried():
    assert lesson.claim("We paid twice", cell="Trying again").endswith("[499, 499]")
    assert re.search(r"\[499.0\].*unknown", lesson.claim("It paid once", cell="print(paid)"), re.S)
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
