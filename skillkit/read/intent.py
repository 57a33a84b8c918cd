"""Tell a call that the model is making from one that it only shows.

The layout decides where it can: a call in quotation marks or inside a sentence is being talked
about. Words such as "for example" are weaker evidence, so for a tagged call they only raise a
doubt. A doubted call is refused, and the model can send it again.
"""

import re
from dataclasses import dataclass
from typing import Literal

from skillkit.read.formats import OPENER

# "example" is a doubt that ends if a real call follows. "shown" stays in the answer as text.
Intent = Literal["meant", "doubted", "example", "shown"]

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
# Words that may present a call too, but are common in any sentence.
HINT = re.compile(
    r"\b(?:such as|like (?:this|so)|(?:the|this|following) (?:format|shape)|how (?:to|you|a)"
    r"|you can|says|wrote|contains|is written|(?:write|usage)(?=:)|put this|I sent|show you)\b"
    r"|格式|[你您]可以|写道",
    re.I,
)
HEDGE = re.compile(r"\b(?:would(?! like| need)|could|will not|won['’]t)\b|不会|不要", re.I)
# What follows a call that was meant: an invented result, a wait for the real one, or a stop token.
WAITING = re.compile(
    r"\W*(?:observation|result|output|(?:tool|function).(?:re|out)|观察|结果|返回"
    r"|one moment|please wait|请?稍[等候])|</s>|<[|｜]",
    re.I,
)
DISOWNED = re.compile(r"(?:that|this|the above|以上|这)[^.。\n]{0,20}(?:example|示例|例子)", re.I)
FULL_STOPS = tuple(".!?。！？")
LIST_ITEM = re.compile(r"[-*|] .*\w")
ENDS_IN_TAG = re.compile(r"<(?!/|code|pre|br)[^<>\n]{1,80}>\s*\Z")


@dataclass(frozen=True)
class Passage:
    """Some calls as they are written, and the text on each side."""

    before: str
    written: str
    after: str

    @property
    def line_before(self) -> str:
        """The words before the call on its own line."""
        return self.before.rpartition("\n")[2].strip()

    @property
    def lead_in(self) -> str:
        """The last line that has words before the call."""
        return self.before.strip().rpartition("\n")[2]

    @property
    def starts_mid_sentence(self) -> bool:
        return bool(self.line_before) and not self.line_before.endswith(FULL_STOPS)

    @property
    def is_inside_a_sentence(self) -> bool:
        gap = self.written[len(self.written.rstrip()) :]
        line_goes_on = bool(self.after) and "\n" not in gap
        return line_goes_on and (
            self.starts_mid_sentence or (bool(gap) and self.after[0].islower())
        )


def intent_of(before: str, written: str, after: str, tagged: bool) -> Intent:
    """Judge the `written` calls, which are `tagged` if a known marker opened them."""
    passage = Passage(before, written, "" if WAITING.match(after) else after)
    if before.endswith(("`", '"', "“")):
        return "shown"  # a quotation, even if the reply ends before it does
    if not tagged and ENDS_IN_TAG.search(before):
        return "doubted"  # a marker that we don't know
    tagged = tagged or written.rstrip().endswith(">")  # a closer alone will do
    intent = _of_tagged(passage) if tagged else _of_untagged(passage)
    is_announced = ANNOUNCED.search(passage.lead_in) and not SAMPLE.search(passage.lead_in + after)
    return "doubted" if intent == "shown" and is_announced else intent


def _of_tagged(passage: Passage) -> Intent:
    lead_in = passage.lead_in
    if passage.is_inside_a_sentence:
        return "shown" if passage.starts_mid_sentence else "example"
    if passage.written.startswith("```") and not OPENER.match(passage.written):
        return "shown" if lead_in or passage.after else "meant"  # a code block, unless it is all
    if lead_in.endswith(FULL_STOPS):
        lead_in = re.split(r"[.!?] |[。！？](?=.)", lead_in)[-1]
    elif (HINT.search(lead_in) or HEDGE.search(lead_in)) and not ANNOUNCED.search(lead_in):
        return "example" if SAMPLE.search(lead_in) or HINT.search(lead_in) else "doubted"
    is_listed = LIST_ITEM.match(passage.line_before)
    return (
        "example"
        if is_listed or SAMPLE.search(lead_in) or DISOWNED.match(passage.after)
        else "meant"
    )


def _of_untagged(passage: Passage) -> Intent:
    """JSON or Python with no marker is often just data, so a call has to stand alone."""
    lead_in, after = passage.lead_in, passage.after
    if passage.is_inside_a_sentence or LIST_ITEM.match(passage.line_before):
        return "shown"
    if SAMPLE.search(lead_in) or SAMPLE.search(after) or DISOWNED.match(after):
        return "shown"
    if passage.written[0].isalpha():  # name(...) is also how one talks about a function
        return "shown" if lead_in or after else "meant"
    if passage.starts_mid_sentence and not passage.line_before.endswith((":", "：")):
        return "shown"
    if not ANNOUNCED.search(lead_in) and HINT.search(lead_in):
        return "shown"
    if not ANNOUNCED.search(lead_in) and HEDGE.search(lead_in):
        return "shown" if after else "doubted"
    explained = after and (lead_in or HINT.search(after) or HEDGE.search(after))
    return "shown" if explained and not ANNOUNCED.search(passage.before.strip()) else "meant"
