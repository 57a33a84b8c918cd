"""Split a reply's text into words for the user, thinking, and the calls that the model means."""

import re
from collections.abc import Collection

from skillkit.read import formats
from skillkit.read.calls import MAX_CALLS, refuse
from skillkit.read.formats import CLOSER, FRAME, OPENER, THINK, THINK_END, UNMARKED, family_of
from skillkit.read.intent import Intent, Passage, intent_of
from skillkit.read.values import Cursor
from skillkit.read.written import read_call
from skillkit.record import Call

LANDMARK = re.compile(
    rf"{formats.MARK_START}"
    rf"(?:(?P<think>{THINK.pattern})|(?P<frame>{FRAME})|(?P<think_end>{THINK_END.pattern})"
    rf"|(?P<call>{OPENER.pattern}|{UNMARKED})|(?P<closer>{CLOSER.pattern})|(?P<fence>```++|~~~++)"
    r"|(?P<quote>``[^\n]{1,2000}?``|`[^`\n]++`|^ {0,3}>.*"
    rf"|(?<=\n\n)(?! {{4}}(?:{OPENER.pattern}))(?: {{4}}.*\n?)++)"  # an indented code block
    rf"|(?P<tag>{formats.OTHER_TAG}))",
    re.M,
)
# What may stand between calls. A list of calls is read as calls with punctuation around them.
PUNCTUATION = re.compile(rf"\s+|{formats.FENCE}|[\[\]}},，;]")
# A few words that join two calls. Anything else between them may be an invented result.
LINK = re.compile(
    r"(?:(?:and|then|also|next|now|let me|I'll|I will|I also)\b(?! that|[(\[])"
    r"|然后|再|同时|接着|还有|另外)"
    r"[^\d\n.。<\[{`]{0,60}[.。]?\s*",
    re.I,
)
REST_OF_CALL = re.compile(rf".*?(?={CLOSER.pattern}|{THINK_END.pattern}|```|\Z)", re.S)
MENTION = re.compile(r"""(?:\w |["'“])\Z""")  # what comes before a tag that is only talked about
NEARBY = 300  # how many characters on each side of a call are read to decide if it is meant
WORD = re.compile(r"[\w-]+")
# After a tag, the signs that arguments follow: JSON, a key with a value, or a call in Python.
HAS_ARGUMENTS = re.compile(r"""[^\n]{0,80}?\s{0,20}(?:[{｛]|\w=["']|\w\(\w{1,40}=)""")
DOUBTED = (
    "The call was not run, because it may be only an example. To make it, send it again with no "
    "words around it. To show it, put it in a code block, and explain it before and after."
)
UNKNOWN_FORMAT = "its format is unknown. Use the format that you were given for calls"


class TextReader:
    """Reads one text. What follows its calls is dropped, as no result can exist yet."""

    def __init__(self, text: str, names: Collection[str]) -> None:
        self.text, self.names = text.strip(), names
        self.cursor = Cursor(self.text)
        self.calls: list[Call] = []
        self.shown: list[str] = []  # the skills whose calls stay in the words, and do not run
        self._words: list[str] = []
        self._thoughts: list[str] = []
        self._done = 0  # the text before here is in `_words`, or was markup
        self._example: tuple[list[str], list[Call]] | None = None
        while mark := LANDMARK.search(self.text, self.cursor.at):
            self.cursor.at = mark.end()
            if mark.lastgroup in ("call", "fence", "tag"):
                self._read_calls_at(mark)
            elif self._is_markup(mark):
                self._remove(mark)
        if not self.calls:
            self._words, self.calls = self._example or ([*self._words, self.text[self._done :]], [])

    @property
    def words(self) -> str:
        said = "".join(self._words).strip()
        if (self._thoughts or self.calls) and said.startswith("<answer>"):  # Hunyuan A13B's wrapper
            return said.removeprefix("<answer>").removesuffix("</answer>").strip()
        return said

    @property
    def thinking(self) -> str:
        return "\n".join(self._thoughts).strip()

    def _is_markup(self, mark: re.Match[str]) -> bool:
        """False for a quotation, and for a tag that is talked about, as in "the <think> tag"."""
        text, (start, end) = self.text, mark.span()
        if mark["quote"] or (mark["closer"] and (end < len(text) or not self.names)):
            return False
        if self.calls or not MENTION.search(text[max(0, start - 2) : start]):
            return True
        if text[end : end + 1] in ("", "\n"):
            return True
        if mark["think"] and (closed := THINK_END.search(text, end, end + NEARBY)):
            self.cursor.at = closed.end()
        return False

    def _remove(self, mark: re.Match[str]) -> None:
        text, cursor = self.text, self.cursor
        if mark["think_end"]:  # the prompt held the opener, so all of this was thinking
            self._words, self._thoughts, self._done = [], [text[: mark.start()]], mark.start()
            self.calls, self.shown, self._example = [], [], None
        elif mark["think"]:
            ending = formats.NEXT_TURN if mark["think"] == "analysis" else THINK_END
            closed = ending.search(text, cursor.at)
            self._thoughts.append(text[cursor.at : closed.start() if closed else None])
            cursor.at = closed.end() if closed else len(text)
        if not self.calls:
            self._words.append(text[self._done : mark.start()])
        self._done = cursor.at

    def _read_calls_at(self, mark: re.Match[str]) -> None:
        text, cursor, start = self.text, self.cursor, mark.start()
        calls, intent = self._judged_calls(mark) if self.names else ([], "shown")
        if intent == "shown":
            self.shown += [call.name for call in calls if call.name in self.names]
            cursor.at = max(cursor.at, mark.end())
            self._skip_code_block(start, mark["fence"] or "```")
            return
        for call in calls:
            if intent != "meant" and not call.error:
                call.error, call.check = DOUBTED, "read"
        if self.calls or (self._example and intent != "meant"):
            return
        words = [*self._words, text[self._done : start]]
        if intent == "example":
            self._example = words, calls
        else:
            self._words, self.calls = words, calls

    def _judged_calls(self, mark: re.Match[str]) -> tuple[list[Call], Intent]:
        text, start = self.text, mark.start()
        if mark["tag"]:
            calls, end = unknown_call(mark, self.names)
            self.cursor.at = end
        else:
            self.cursor.at = start
            calls, end = read_calls(self.cursor, self.names)
        if not calls:
            return [], "shown"
        before, after = text[max(self._done, start - NEARBY) : start], text[end : end + NEARBY]
        could_run = any(call.name in self.names and not call.error for call in calls)
        passage = Passage(before, text[start:end], after)
        return calls, intent_of(passage, calls[0].source != "unmarked", could_run)

    def _skip_code_block(self, start: int, fence: str) -> None:
        text, cursor = self.text, self.cursor
        if text.startswith(fence, start) and text.count(fence, start, cursor.at) % 2:
            closing = text.find(fence, cursor.at)
            cursor.at = len(text) if closing < 0 else closing + len(fence)


def unknown_call(mark: re.Match[str], names: Collection[str]) -> tuple[list[Call], int]:
    """A refused call, if this tag seems to open one in a format that we can't read; and its end."""
    text, tag = mark.string, mark["tag"]
    rest = text[mark.end() : mark.end() + NEARBY]
    if not looks_like_a_call(tag, rest, names):
        return [], mark.end()
    # Its end is a guess: the last bracket of the paragraph.
    paragraph = text[mark.start() : mark.start() + 20 * NEARBY].partition("\n\n")[0]
    raw = paragraph[: max(len(tag), *(paragraph.rfind(bracket) + 1 for bracket in ">]})"))]
    raw = paragraph[: len(paragraph) - len(paragraph[len(raw) :].lstrip())]
    name, *_ = skills_in(f"{tag} {rest}", names) or ["unknown"]
    call = Call(name, source="unknown", raw=raw)
    return [refuse(call, UNKNOWN_FORMAT)], mark.start() + len(raw)


def looks_like_a_call(tag: str, rest: str, names: Collection[str]) -> bool:
    if not may_open_call(tag, names):
        return False
    if formats.ARGUMENT_TAG.match(tag):  # a server's parser may have eaten the start of the call
        return bool(CLOSER.search(rest))
    has_arguments = HAS_ARGUMENTS.match(rest) or HAS_ARGUMENTS.match(tag)
    if not skills_in(f"{tag} {rest}", names):
        return bool(has_arguments and re.search("(?i)call|invoke|use", tag))
    opening = " ".join([tag, *WORD.findall(rest)[:1]])
    name_comes_first = skills_in(opening, names) and tag[1:-1] not in names  # not just "<book>"
    return bool(has_arguments or name_comes_first or rest.lstrip().startswith("<"))


def may_open_call(tag: str, names: Collection[str]) -> bool:
    """Whether a tag is a control token, speaks of calls or names a skill. Plain HTML is not."""
    named = formats.NAMING_TAG.match(tag)
    if formats.ARGUMENT_TAG.match(tag) or (named and any(w in names for w in named.groups())):
        return True
    words = tag.split(" ")[0] if tag[0] == "<" else tag  # without its attributes
    is_about_calls = tag[1] in "|｜" or formats.CALL_WORD.search(words)
    return bool(is_about_calls) and not formats.RESULT_WORD.search(tag)


def skills_in(text: str, names: Collection[str]) -> list[str]:
    return [word for word in WORD.findall(text) if word in names]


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
