"""Tell a call that the model is making from one that it only shows.

A tagged call stays in the answer only if its layout says so: it is in quotation marks, it is part
of a sentence, or it is a code block that is explained. Words such as "for example" are weaker
evidence, so by themselves they only raise a doubt. A doubted call is refused, and the model can
send it again.
"""

import re
from dataclasses import dataclass, replace
from typing import Literal

from skillkit.read.formats import OPENER

# "meant" runs, "doubted" is refused, and "shown" stays in the answer as text.
# "example" is refused too, but it is only text if a real call follows.
Intent = Literal["meant", "doubted", "example", "shown"]

ANNOUNCED = re.compile(
    r"\b(?:let me|I['’]ll|I will|I need|I(?:['’]m| am) (?:going to|checking|calling|looking))\b"
    r"(?! (?:not|show|explain|illustrate|demonstrate|give))|^(?:checking|calling|looking up)\b"
    r"|(?:我来|让我|我将|我需要|正在)(?!展示|演示|解释|说明)|(?:根据|按照)[^。]{0,12}格式，",
    re.I,
)
# Words that present a call as an illustration or put it off, unless a call is announced later.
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

    @property
    def is_part_of_the_grammar(self) -> bool:
        """A word leads to it, and its sentence goes on, as in "I saw ... in the log"."""
        goes_on = self.after[:1].islower() or self.after.startswith(tuple(",.;)，。；）"))
        return self.line_before[-1:].isalnum() and goes_on

    @property
    def is_quoted(self) -> bool:
        """A quotation has just opened. The reply may end before it closes."""
        line = self.before.rpartition("\n")[2].replace("```", "")
        is_open = line.endswith(("`", '"')) and line.count(line[-1]) % 2 == 1
        return is_open or line.endswith(("“", "<code>"))

    @property
    def is_code_block(self) -> bool:
        is_fenced = self.written.startswith("```") and not OPENER.match(self.written)
        return is_fenced or self.before.endswith("\n\n    ")

    @property
    def is_presented(self) -> bool:
        """The words around it call it an example, or something like one."""
        words = f"{self.lead_in}\n{self.after}"
        return bool(SAMPLE.search(words) or HINT.search(words))


def intent_of(passage: Passage, tagged: bool, could_run: bool) -> Intent:
    """Calls are `tagged` if a marker opened them, and `could_run` if one is a whole, real call."""
    if WAITING.match(passage.after):
        passage = replace(passage, after="")
    if passage.is_quoted:
        return "shown"
    if not tagged and ENDS_IN_TAG.search(passage.before):
        return "doubted"  # a marker that we don't know
    tagged = tagged or passage.written.rstrip().endswith(">")  # a closer alone will do
    intent = _of_tagged(passage, could_run) if tagged else _of_untagged(passage)
    lead_in = passage.lead_in
    is_announced = ANNOUNCED.search(lead_in) and not SAMPLE.search(lead_in + passage.after)
    return "doubted" if intent == "shown" and is_announced else intent


def _of_tagged(passage: Passage, could_run: bool) -> Intent:
    lead_in = passage.lead_in
    if passage.is_inside_a_sentence:
        is_explained = passage.is_part_of_the_grammar or passage.is_presented or not could_run
        return "shown" if passage.starts_mid_sentence and is_explained else "example"
    if passage.is_code_block and (lead_in or passage.after):
        is_explained = bool(lead_in and passage.after) or passage.is_presented or not could_run
        return "shown" if is_explained else "example"
    if lead_in.endswith(FULL_STOPS):
        lead_in = re.split(r"[.!?] |[。！？](?=.)", lead_in)[-1]  # its last sentence
    elif (HINT.search(lead_in) or HEDGE.search(lead_in)) and not ANNOUNCED.search(lead_in):
        return "example" if SAMPLE.search(lead_in) or HINT.search(lead_in) else "doubted"
    is_example = SAMPLE.search(lead_in) or DISOWNED.match(passage.after)
    return "example" if is_example or LIST_ITEM.match(passage.line_before) else "meant"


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
