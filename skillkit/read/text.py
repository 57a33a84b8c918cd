"""Split a reply's text into thinking, words for the user, and the calls that the model means."""

import re
from collections.abc import Collection

from skillkit.read.calls import MAX_CALLS
from skillkit.read.formats import CLOSER, OPENER, PUNCTUATION, SUFFIX, family_of, read_call
from skillkit.read.values import Cursor
from skillkit.record import Call

THINK = re.compile(
    rf"<(?:seed:)?(?:think|thinking|thought){SUFFIX}>|\[THINK\]|◁think▷|<\|channel>thought"
    r"|(?:<\|start\|>assistant)?<\|channel\|>analysis<\|message\|>"
)
THINK_END = re.compile(
    rf"</(?:seed:)?(?:think|thinking|thought){SUFFIX}>|\[/THINK\]|◁/think▷|<channel\|>|<\|end\|>"
)
# Tokens that only frame an answer.
FRAME = r"(?:<\|start\|>assistant)?<\|channel\|>(?:final|commentary)<\|message\|>|<\|return\|>"
# How a call with no marker begins: as a JSON object, or with a name at the start of a line.
UNMARKED = (
    r"""(?:\[\s{0,20})?[{｛]\s{0,20}(?:["'“]|name\b)"""
    r"|^\[?(?:call:)?(?P<name>[A-Za-z_][\w.-]{0,127}+)(?:\(|\n?\{|\[ARGS\]|\n?<arg_key|<tool_sep)"
)
LANDMARK = re.compile(
    rf"(?P<think>{THINK.pattern})|(?P<think_end>{THINK_END.pattern})|(?P<frame>{FRAME})"
    rf"|(?P<call>{OPENER.pattern}|{UNMARKED})|(?P<closer>{CLOSER.pattern})"
    r"|(?P<fence>```++|~~~++)"
    r"|(?P<quote>``[^\n]{1,2000}?``|`[^`\n]++`|^ {0,3}>.*|(?<=\n\n)(?: {4}.*\n?)++)",
    re.M,
)
# Words that present a call as an illustration, or decline to make it.
SAMPLE = re.compile(
    r"\b(?:(?:for|an|this) example|example(?: call)?:|for instance|e\.g\.|sample (?:call|code)"
    r"|looks? like|like (?:this|so)|such as|syntax|(?:the|this) format|would(?! like)|could"
    r"|you can|will not|won't|not going to|do not|don't|says|said|wrote|contains)(?!\w)"
    r"|例如|比如|示例|举例|例子|格式|不会|不要|你可以|您可以|写道",
    re.I,
)
RESULT = re.compile(r"\W*(?:observation|result|output|(?:tool|function).re|观察|结果|返回)", re.I)
# A few words that join two calls. Anything else between them may be an invented result.
LINK = re.compile(
    r"(?:(?:and|then|also|next|now|let me|I'll|I will)\b(?! that)|然后|再|同时|接着|还有|另外)"
    r"[^\d\n.。<\[{`]{0,60}[.。]?\s*",
    re.I,
)
NEARBY = 300  # how many characters on each side of a call are looked at


def read_text(text: str, names: Collection[str]) -> tuple[str, str, list[Call]]:
    """(words, thinking, calls). What follows the calls is dropped: no result exists yet."""
    words: list[str] = []
    thoughts: list[str] = []
    calls: list[Call] = []
    at = kept = 0  # the text before `kept` has been dealt with
    while mark := LANDMARK.search(text, at):
        kind, (start, at) = mark.lastgroup, mark.span()
        mentioned = text[start - 1 : start] == text[at : at + 1] == " "
        if kind == "think_end" and not mentioned:  # the prompt opened it, so all so far was thought
            words, thoughts, calls, kept = [], [text[:start]], [], at
            continue
        if kind == "think" and not mentioned:
            closed = THINK_END.search(text, at)
            thoughts.append(text[at : closed.start() if closed else None])
            at = closed.end() if closed else len(text)
        elif kind in ("call", "fence"):
            found, end = read_calls(text, start, names) if names else ([], at)
            before = text[max(kept, start - NEARBY) : start]
            if (
                not found
                or calls
                or not is_meant(before, text[start:end], text[end : end + NEARBY])
            ):
                at = max(at, end)
                if kind == "fence":
                    at = max(
                        at, (text.find(mark[0], mark.end()) + 1 or len(text)) + len(mark[0]) - 1
                    )
                continue
            words.append(text[kept:start])
            calls, at = found, end
        elif kind != "frame" and not (kind == "closer" and names and at == len(text)):
            continue
        if not calls:
            words.append(text[kept:start])
        kept = at
    said = "".join(words if calls else [*words, text[kept:]]).strip()
    if thoughts and said.startswith("<answer>"):  # Hunyuan A13B wraps what follows its thinking
        said = said.removeprefix("<answer>").removesuffix("</answer>").strip()
    return said, "\n".join(thoughts).strip(), calls


def read_calls(text: str, start: int, names: Collection[str]) -> tuple[list[Call], int]:
    """The calls that follow one another from `start`, and where they end."""
    cursor, calls = Cursor(text, start), list[Call]()
    family, end = None, start
    while len(calls) <= MAX_CALLS:
        family = skip_markers(cursor, family)
        end = cursor.at
        if calls and not family and cursor.take(LINK):
            family = skip_markers(cursor, None)
        if not cursor.peek() and not family:
            break
        found = read_call(cursor, names, family)
        if not found:
            return calls, end if calls else cursor.at
        calls += found
        if found[-1].error:
            return calls, cursor.at
        family = family if cursor.peek() == "," else None  # a marker covers a whole list
    return calls, end


def skip_markers(cursor: Cursor, family: str | None) -> str | None:
    """Move to where a call could begin, and say which family's marker is open there."""
    while True:
        if opener := cursor.take(OPENER):
            family = family_of(opener[0])
        elif cursor.take(CLOSER):
            family = None
        elif not cursor.take(PUNCTUATION):
            return family


def is_meant(before: str, written: str, after: str) -> bool:
    """Whether the model is making these calls, and not quoting them or showing a sample."""
    lead_in, line_before = before.strip(), before.rpartition("\n")[2].strip()
    same_line = "\n" not in written[len(written.rstrip()) :]
    line_after = after.partition("\n")[0] if same_line else ""
    if RESULT.match(after):
        after = line_after = ""
    if line_after and (line_after[0].islower() or line_before[-1:] not in ".!?。！？"):
        return False  # in the middle of a sentence
    introduced = SAMPLE.search(lead_in.rpartition("\n")[2])
    if OPENER.match(written):
        return not (introduced and lead_in[-1] not in ".!?。！？")
    if OPENER.search(written):  # markers in a fence are sample code, unless they are all there is
        return not lead_in and not after
    if line_before[-1:] not in ".!?:。！？：":
        return False
    return not (introduced or SAMPLE.search(after) or (lead_in and after))
