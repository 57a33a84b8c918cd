"""Split a reply's text into words for the user, thinking, and the calls that the model means."""

import re
from collections.abc import Collection

from skillkit.read.calls import MAX_CALLS
from skillkit.read.formats import CLOSER, FRAME, OPENER, THINK, THINK_END, UNMARKED, family_of
from skillkit.read.intent import is_meant
from skillkit.read.values import Cursor
from skillkit.read.written import read_call
from skillkit.record import Call

LANDMARK = re.compile(
    r"(?=[<\[{｛◁`~]|^|(?<=>))"  # only for speed: every landmark starts at such a place
    rf"(?:(?P<think>{THINK.pattern})|(?P<frame>{FRAME})|(?P<think_end>{THINK_END.pattern})"
    rf"|(?P<call>{OPENER.pattern}|{UNMARKED})|(?P<closer>{CLOSER.pattern})|(?P<fence>```++|~~~++)"
    r"|(?P<quote>``[^\n]{1,2000}?``|`[^`\n]++`|^ {0,3}>.*|(?<=\n\n)(?: {4}.*\n?)++))",
    re.M,
)
# What may stand between calls. A list of calls is read as calls with punctuation around them.
PUNCTUATION = re.compile(r"\s+|```(?:json|xml)?(?!\w)|[\[\]},，;]")
# A few words that join two calls. Anything else between them may be an invented result.
LINK = re.compile(
    r"(?:(?:and|then|also|next|now|let me|I'll|I will|I also)\b(?! that|[(\[])"
    r"|然后|再|同时|接着|还有|另外)"
    r"[^\d\n.。<\[{`]{0,60}[.。]?\s*",
    re.I,
)
REST_OF_CALL = re.compile(rf".*?(?={CLOSER.pattern}|{THINK_END.pattern}|```|\Z)", re.S)
MENTION = re.compile(r"""(?:\w |["'“])\Z""")  # what comes before a tag that is only talked about
NEARBY = 300  # how many characters on each side of a call bear on whether it is meant


def read_text(text: str, names: Collection[str]) -> tuple[str, str, list[Call]]:
    """(words, thinking, calls). What follows the calls is dropped, as no result exists yet."""
    cursor = Cursor(text := text.strip())
    words: list[str] = []
    thoughts: list[str] = []
    calls: list[Call] = []
    done = 0  # the text before here is in `words`, or was markup
    while mark := LANDMARK.search(text, cursor.at):
        kind, (start, cursor.at) = mark.lastgroup, mark.span()
        if kind in ("call", "fence"):
            found = read_meant_calls(
                cursor, mark, names, before=text[max(done, start - NEARBY) : start]
            )
            if found and not calls:
                words.append(text[done:start])
                calls = found
            continue
        if kind == "quote" or (kind == "closer" and (cursor.at < len(text) or not names)):
            continue
        if not calls and is_mention(cursor, mark):
            continue
        if kind == "think_end":  # the prompt held the opener, so all of this was thinking
            words, thoughts, calls, done = [], [text[:start]], [], start
        elif kind == "think":
            closed = THINK_END.search(text, cursor.at)
            thoughts.append(text[cursor.at : closed.start() if closed else None])
            cursor.at = closed.end() if closed else len(text)
        if not calls:
            words.append(text[done:start])
        done = cursor.at
    said = "".join(words if calls else [*words, text[done:]]).strip()
    if (thoughts or calls) and said.startswith("<answer>"):  # Hunyuan A13B's wrapper
        said = said.removeprefix("<answer>").removesuffix("</answer>").strip()
    return said, "\n".join(thoughts).strip(), calls


def is_mention(cursor: Cursor, mark: re.Match[str]) -> bool:
    """Whether a tag is only talked about, as in "the <think> tag". If so, step over its pair."""
    text, (start, end) = cursor.text, mark.span()
    if not MENTION.search(text[max(0, start - 2) : start]) or text[end : end + 1] in ("", "\n"):
        return False
    if mark.lastgroup == "think" and (closed := THINK_END.search(text, end, end + NEARBY)):
        cursor.at = closed.end()
    return True


def read_meant_calls(
    cursor: Cursor, mark: re.Match[str], names: Collection[str], before: str
) -> list[Call]:
    """The calls that begin at a mark, unless they are data or a sample. Moves past either."""
    text, start = cursor.text, mark.start()
    if names:
        cursor.at = start
        calls, end = read_calls(cursor, names)
        written, after = text[start:end], text[end : end + NEARBY]
        if calls and is_meant(before, written, after, opened=calls[0].source != "unmarked"):
            return calls
        cursor.at = max(cursor.at, mark.end())
    fence = mark["fence"] or "```"
    if text.startswith(fence, start) and text.count(fence, start, cursor.at) % 2:
        closing = text.find(fence, cursor.at)  # the rest of a code block is code too
        cursor.at = len(text) if closing < 0 else closing + len(fence)
    return []


def read_calls(cursor: Cursor, names: Collection[str]) -> tuple[list[Call], int]:
    """The calls that follow one another from the cursor, and where they end."""
    calls: list[Call] = []
    family = None
    while len(calls) <= MAX_CALLS:
        family = skip_markers(cursor, family)
        end = cursor.at
        if calls and not family and cursor.take(LINK):
            family = skip_markers(cursor, None)
        if calls and not cursor.peek():
            break
        if not (found := read_call(cursor, names, family)):
            break
        calls += found
        if found[-1].error:
            if re.search(r"[{｛(<]", found[-1].raw):  # not just a word after a stray marker
                cursor.take(REST_OF_CALL)
                skip_markers(cursor, None)
            return calls, cursor.at
        family = family if cursor.peek() == "," else None  # one marker covers a whole list
    return calls, end


def skip_markers(cursor: Cursor, family: str | None) -> str | None:
    """Move to where a call could begin, and say which family's marker is open there."""
    while True:
        if opener := cursor.take(OPENER):
            family = family_of(opener)
        elif cursor.take(CLOSER):
            family = None
        elif not (punctuation := cursor.take(PUNCTUATION)):
            return family
        elif punctuation[0] == "]":
            family = None
