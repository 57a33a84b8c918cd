"""Lesson 7: what its prose says of the recorded replies."""

import ast
import re

from tests.course.saved import Saved

lesson = Saved("07_returning_results")


def stock_in(answer):
    """Each product with its number, whichever of the two is named first."""
    products, numbers = re.findall(r"[AB]\d{4}", answer), re.findall(r"\b\d+\b", answer)
    return dict(zip(products, map(int, numbers), strict=True))


def test_one_reply_has_both_calls():
    asked = ast.literal_eval(lesson.claim("One reply, two calls", cell="question = {"))
    assert len({call_id for call_id, _, _ in asked}) == 2
    assert re.findall(r"[AB]\d{4}", str(asked)) == ["A0045", "B0012"]


def test_crossed_results_swap_the_numbers_and_paired_ones_do_not():
    crossed = lesson.claim("The numbers are swapped", cell="*crossed]")
    assert stock_in(crossed) == {"A0045": 120, "B0012": 37}
    paired = lesson.claim("each product has its own number", cell="*results]).content")
    assert stock_in(paired) == {"A0045": 37, "B0012": 120}


def test_a_missing_message_has_the_effect_that_is_described():
    refusal = lesson.claim("refuses it with status 400", cell="try_asking([question, *results])")
    assert "status 400" in refusal and "tool_call_id" in refusal
    half = lesson.claim("doesn't mention B0012 at all", cell="*results[:1]")
    assert stock_in(half) == {"A0045": 37}


def test_the_pieces_add_up_to_the_answer():
    pieces = ast.literal_eval(lesson.claim("the pieces are the answer", cell="pieces = ["))
    assert len(pieces) > 5
    assert stock_in("".join(pieces)) == {"B0012": 120}


def test_the_loop_feeds_one_result_into_the_next_call():
    steps = lesson.claim("The 8 in the second call", cell="my_agent(task")
    assert re.fullmatch(r"get_inventory .* -> 8\ncalculator .*\b8\b.* -> 200.0\s+.*200.*", steps)
    assert "3 requests" in lesson.output("run = agent.run(task)")


def test_the_loop_is_about_twenty_lines():
    loop = next(cell.source for cell in lesson.code if "def my_agent" in cell.source)
    assert len(loop.splitlines()) <= 22
