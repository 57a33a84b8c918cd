"""Tell a call that the model is making from one that it quotes or shows as a sample."""

import re

from skillkit.read.formats import OPENER

ANNOUNCED = re.compile(
    r"\b(?:let me|I['’]ll|I will)\b(?! (?:not|show|explain|illustrate|demonstrate|give))"
    r"|(?:我来|让我|我将)(?!展示|演示|解释|说明)",
    re.I,
)
# Words that present a call as an illustration or decline it, unless one is announced after them.
SAMPLE = re.compile(
    r"(?:\b(?:examples?(?!\.\w)|for instance|e\.g\.|sample (?:call|code)|such as|syntax"
    r"|looks? like|like (?:this|so)|(?:the|this|following) (?:format|shape)|how (?:to|you|a)"
    r"|would(?! like| need)|I['’]d (?:send|write|call)|could|you can|says|wrote|contains"
    r"|will not|won['’]t|(?:not|n['’]t) (?:run|call|send|execute))(?!\w)"
    rf"|例如|比如|示例|举例|例子|格式|不会|不要|[你您]可以|写道)(?!.*(?:{ANNOUNCED.pattern}))",
    re.I,
)
RESULT = re.compile(r"\W*(?:observation|result|output|(?:tool|function).re|观察|结果|返回)", re.I)
FULL_STOPS = tuple(".!?。！？")


def is_meant(before: str, written: str, after: str, opened: bool) -> bool:
    """Judge the `written` calls by the words around them, and whether a marker opened them."""
    if RESULT.match(after):
        after = ""  # a model that invents a result did mean its call
    lead_in, line_before = before.strip(), before.rpartition("\n")[2].strip()
    if before.endswith(("`", '"', "“")):
        return False  # a quotation, even if the reply ends before it does
    gap = written[len(written.rstrip()) :]
    line_goes_on = bool(after) and "\n" not in gap
    mid_sentence = bool(line_before) and not line_before.endswith(FULL_STOPS)
    if line_goes_on and (mid_sentence or (gap and after[0].islower())):
        return False

    introduced = SAMPLE.search(lead_in.rpartition("\n")[2])
    marked = opened or written.rstrip().endswith(">")  # a closer alone will do
    if marked and written.startswith("```") and not OPENER.match(written):
        return not lead_in and not after  # markers in a code block are a sample, unless it is all
    if marked:
        return not introduced or lead_in.endswith(FULL_STOPS)

    # With no marker, a call has to stand alone.
    if written[0].isalpha():  # name(...) is also how one talks about a function
        return not lead_in and not after
    if introduced or SAMPLE.search(after):
        return False
    if mid_sentence and not line_before.endswith((":", "：")):
        return False
    return not (lead_in and after) or bool(ANNOUNCED.search(lead_in))
