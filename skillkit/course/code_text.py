"""Find the strings and comments in Python code, and put a translation in the place of each.

Only those places are rewritten, so the rest of the code and its layout stay as they are.
"""

import ast
import inspect
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from textwrap import indent

from skillkit.errors import DefinitionError

# Not `tokenize`, which splits an f-string into pieces. A translation needs it whole.
TOKEN = re.compile(
    r"""\#+[ ]*(?P<comment>[^\n]*)
    | (?P<prefix>\b[rbfu]{1,2})?(?P<quote>'{3}|"{3}|'|")(?P<body>(?:\\.|[^\\])*?)(?P=quote)""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)


@dataclass(frozen=True)
class Text:
    """One string, f-string, docstring or comment."""

    token: re.Match[str]

    @property
    def kind(self) -> str:
        if self.token["comment"] is not None:
            return "comment"
        if "f" in (self.token["prefix"] or "").lower():
            return "f-string"
        before = self.token.string[: self.token.start()]
        opens_a_body = re.search(r":\s*(#.*\s*)*\n *\Z", before[-300:])
        return "docstring" if len(self.token["quote"]) == 3 and opens_a_body else "string"

    @property
    def value(self) -> str:
        if self.kind in ("comment", "f-string"):
            return self.token["comment"] or self.token["body"] or ""
        value = ast.literal_eval(self.token[0])
        return inspect.cleandoc(value).strip() if self.kind == "docstring" else str(value)

    @property
    def key(self) -> str:
        """Its name in a translation. Line breaks at its ends are layout, and are kept."""
        return self.value.strip("\n")

    @property
    def is_english(self) -> bool:
        """Whether it has two English words or more. One word is usually a name or a code."""
        text = re.sub(r"\{.*?\}", "", self.key) if self.kind == "f-string" else self.key
        return sum(bool(re.search(r"[A-Za-z]{2}|^[AaI]$", word)) for word in text.split()) > 1

    def saying(self, translation: str) -> str:
        """This token's code, with the translation in the place of its text."""
        prefix, quote = self.token["prefix"] or "", self.token["quote"]
        value = self.value.replace(self.key, translation, 1)
        if self.kind == "comment":
            margin = "\n" + self._margin() + "# "
            return self.token[0].removesuffix(self.value) + margin.join(value.splitlines())
        if self.kind == "f-string":
            written = prefix + quote + value + quote
            if _fields(written) != _fields(self.token[0]):
                raise DefinitionError(
                    f"{translation!r} must have the fields of {self.key!r}, and fit in {quote}."
                )
            return written
        if self.kind == "docstring" and "\n" in value:
            value = indent(value, self._margin()).lstrip() + "\n" + self._margin()
        return _literal(prefix, quote, value)

    def _margin(self) -> str:
        line = self.token.string[: self.token.start()].rpartition("\n")[2]
        return line[: len(line) - len(line.lstrip())]


def texts(code: str) -> Iterator[Text]:
    for token in TOKEN.finditer(code):
        if "b" not in (token["prefix"] or "").lower():
            yield Text(token)


def substitute(code: str, entries: Mapping[str, str]) -> str:
    """The code with each text replaced by its entry. With none, or an empty one, it stays."""
    for text in reversed(list(texts(code))):
        if translation := entries.get(text.key):
            code = code[: text.token.start()] + text.saying(translation) + code[text.token.end() :]
    return code


def missing_and_unused(codes: Iterable[str], entries: Mapping[str, str]) -> tuple[list[str], ...]:
    """The English texts that have no entry, and the entries that no text uses."""
    found = [text for code in codes for text in texts(code)]
    keys = {text.key for text in found}
    missing = {text.key: None for text in found if text.is_english and text.key not in entries}
    return list(missing), [key for key in entries if key not in keys]


def _literal(prefix: str, quote: str, value: str) -> str:
    """The value between these quotes, with escapes only if it needs them."""
    ends_early = quote in value or value.endswith(quote[0]) or (len(quote) == 1 and "\n" in value)
    escapes = value.endswith("\\") if "r" in prefix.lower() else "\\" in value
    if not (ends_early or escapes):
        return prefix + quote + value + quote
    value = value.replace("\\", "\\\\").replace(quote[0], "\\" + quote[0])
    return quote + (value.replace("\n", "\\n") if len(quote) == 1 else value) + quote


def _fields(f_string: str) -> list[str] | None:
    """The code in each field, without its strings. None if this is not one f-string."""
    try:
        tree = ast.parse(f_string, mode="eval").body
    except SyntaxError:
        return None
    if not (isinstance(tree, ast.JoinedStr) and len(list(texts(f_string))) == 1):
        return None
    fields = [
        ast.unparse(part.value) for part in tree.values if isinstance(part, ast.FormattedValue)
    ]
    return sorted(TOKEN.sub("''", field) for field in fields)
