"""Tell a call that the model is making from one that it quotes or shows as a sample."""

import re

from skillkit.read.formats import OPENER

ANNOUNCED = re.compile(
    r"\b(?:let me|I['’]ll|I will|I need|I(?:['’]m| am) (?:going to|checking|calling|looking))\b"
    r"(?! (?:not|show|explain|illustrate|demonstrate|give))|^(?:checking|calling|looking up)\b"
    r"|(?:我来|让我|我将|我需要|正在)(?!展示|演示|解释|说明)|(?:根据|按照)[^。]{0,12}格式，",
    re.I,
)
# Words that present a call as an illustration or hold it back, unless one is announced after them.
SAMPLE = re.compile(
    r"(?:\b(?:examples?(?!\.\w)|for instance|e\.g\.|sample(?= call| code|:)|illustration|syntax"
    r"|(?:let me|I['’]ll) (?:explain|illustrate|demonstrate)"
    r"|looks? like|I(?: would|['’]d) (?:send|write|call|run|use)"
    r"|(?:\w*not|\w+n['’]t) (?:run|call|send|execute)|you (?:confirm|approve)|shall I)(?!\w)"
    rf"|例如|比如|示例|举例|例子|不会(?:调用|执行|发送)|确认后)(?!.*(?:{ANNOUNCED.pattern}))",
    re.I,
)
# Words that may do so, but are common in any sentence.
HINT = re.compile(
    r"\b(?:such as|like (?:this|so)|(?:the|this|following) (?:format|shape)|how (?:to|you|a)"
    r"|would(?! like| need)|could|you can|says|wrote|contains|is written|(?:write|usage)(?=:)"
    r"|put this|I sent|show you|will not|won['’]t)\b"
    r"|格式|不会|不要|[你您]可以|写道",
    re.I,
)
# What follows a call that was meant: an invented result, a wait for the real one, or a stop token.
WAITING = re.compile(
    r"\W*(?:observation|result|output|(?:tool|function).(?:re|out)|观察|结果|返回"
    r"|one moment|please wait|请?稍[等候])|</s>|<[|｜]",
    re.I,
)
DISOWNED = re.compile(r"(?:that|this|the above|以上|这)[^.。\n]{0,20}(?:example|示例|例子)", re.I)
FULL_STOPS = tuple(".!?。！？")
LIST_ITEM = re.compile(r"[-*|] .*\w")


def is_meant(before: str, written: str, after: str, opened: bool) -> bool:
    """Judge the `written` calls by the words around them, and whether a marker opened them."""
    if WAITING.match(after):
        after = ""
    lead_in, line_before = before.strip(), before.rpartition("\n")[2].strip()
    if before.endswith(("`", '"', "“")) or LIST_ITEM.match(line_before):
        return False  # a quotation, even if the reply ends before it does
    if DISOWNED.match(after):
        return False
    gap = written[len(written.rstrip()) :]
    line_goes_on = bool(after) and "\n" not in gap
    mid_sentence = bool(line_before) and not line_before.endswith(FULL_STOPS)
    if line_goes_on and (mid_sentence or (gap and after[0].islower())):
        return False

    last_line = lead_in.rpartition("\n")[2]
    hinted = HINT.search(last_line) and not ANNOUNCED.search(last_line)
    marked = opened or written.rstrip().endswith(">")  # a closer alone will do
    if marked and written.startswith("```") and not OPENER.match(written):
        return not lead_in and not after  # markers in a code block are a sample, unless it is all
    if marked and lead_in.endswith(FULL_STOPS):
        return not SAMPLE.search(re.split(r"[.!?] |[。！？](?=.)", last_line)[-1])
    if hinted or SAMPLE.search(last_line):
        return False
    if marked:
        return True

    # With no marker, a call has to stand alone.
    if written[0].isalpha():  # name(...) is also how one talks about a function
        return not lead_in and not after
    if SAMPLE.search(after) or (mid_sentence and not line_before.endswith((":", "："))):
        return False
    return not after or bool(ANNOUNCED.search(lead_in)) or not (lead_in or HINT.search(after))
