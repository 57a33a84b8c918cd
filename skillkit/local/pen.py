"""Write a reply together with the model: we write what is certain, and ask it for the rest.

Text that we write is read by the model in one batch, at a third of the cost of generating it.
"""

import codecs
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from string import punctuation
from typing import NamedTuple


class Token(NamedTuple):
    id: int
    text: bytes  # bytes, since a Chinese character may take three tokens
    chance: float


# The likeliest tokens to follow a text and then some tokens, best first.
Predict = Callable[[str, tuple[int, ...]], list[Token]]

DIGITS = list("0123456789")
STRING_PART = re.compile(rb'(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*')
OPEN_ESCAPE = re.compile(rb"(\\(u[0-9a-fA-F]{0,3})?)?")


class OutOfTokens(Exception):
    """The reply has reached its limit."""


class Pen:
    def __init__(self, predict: Predict, prompt: str, limit: int) -> None:
        self.predict, self.text, self.limit = predict, prompt, limit
        self.seen: dict[tuple[str, tuple[int, ...]], list[Token]] = {}
        self.confidence = 1.0  # the product of the chances of what the model chose

    def write(self, text: str) -> None:
        self.text += text

    def after(self, text: str, ids: tuple[int, ...] = ()) -> list[Token]:
        if (text, ids) not in self.seen:
            if len(self.seen) >= self.limit:
                raise OutOfTokens
            self.seen[text, ids] = self.predict(text, ids)
        return self.seen[text, ids]

    def next(self) -> list[Token]:
        """What may come next.

        One token, such as `["`, can open both a list and a string. So if the text stops inside a
        token that the model has already offered, the rest of that token comes next.
        """
        for back in range(1, 7):
            if offered := self.seen.get((self.text[:-back], ())):
                done = self.text[-back:].encode()
                fitting = [t for t in offered if t.text.startswith(done) or done.startswith(t.text)]
                if fitting and len(fitting[0].text) > len(done):
                    total = sum(token.chance for token in fitting)
                    return [
                        Token(token.id, token.text[len(done) :], token.chance / total)
                        for token in fitting
                        if len(token.text) > len(done)
                    ]
        return self.after(self.text)

    def wants(self, *starts: str) -> float:
        """The chance that the next text, white space aside, starts in one of these ways."""
        wanted = tuple(start.encode() for start in starts)
        return sum(token.chance for token in self.next() if token.text.lstrip().startswith(wanted))

    def comma(self) -> float:
        """The chance that a comma comes next, and not a closing bracket.

        `"}},` and `"}}]` split into different tokens from the start, so ask from before them.
        """
        head = self.text.rstrip(punctuation).removesuffix(" ")
        if (head, ()) not in self.seen:
            head = self.text.rstrip('"]}')
        rests = {mark: (self.text[len(head) :] + mark).encode() for mark in ",]}"}
        odds = dict.fromkeys(rests, 0.0)
        self._share(head, self.after(head), rests, 1.0, odds)
        return odds[","] / (sum(odds.values()) or 1)

    def odds(self, options: Iterable[str]) -> dict[str, float]:
        """The chance of each option, reading only as far as it takes to tell them apart."""
        rests = {option: option.encode() for option in options}
        odds = dict.fromkeys(rests, 0.0)
        self._share(self.text, self.next(), rests, 1.0, odds)
        return odds

    def _share(
        self,
        text: str,
        tokens: list[Token],
        rests: dict[str, bytes],
        weight: float,
        odds: dict[str, float],
    ) -> None:
        for token in tokens:
            chance = weight * token.chance
            fitting = _fitting(token.text, rests)
            if len(fitting) > 1 and chance > max(0.02, max(odds.values()) / 4):
                with suppress(UnicodeDecodeError):
                    size = len(token.text)
                    longer = text + rests[fitting[0]][:size].decode()
                    further = {option: rests[option][size:] for option in fitting}
                    if all(further.values()):
                        self._share(longer, self.after(longer), further, chance, odds)
                        continue
            for option in fitting:
                odds[option] += chance / len(fitting)

    def choose(self, options: list[str], favour: Callable[[str], float] = lambda _: 1) -> str:
        """Write the option that the model likes best."""
        best = options[0]
        if len(options) > 1:
            odds = self.odds(options)
            best = max(odds, key=lambda option: odds[option] * favour(option))
            self.confidence *= odds[best]
        self.write(best)
        return best

    def string(self, favour: Callable[[str, str], float]) -> None:
        """Write the inside of a JSON string, and its closing quote.

        `favour` weighs a token, given the string so far and the token's text.
        """
        start = len(self.text)

        def appeal(token: Token) -> float:
            text = (held + token.text).decode(errors="surrogateescape")
            return token.chance * favour(self.text[start:], text)

        held, ids = b"", tuple[int, ...]()  # half a character or half an escape
        while True:
            offered = self.after(self.text, ids) if ids else self.next()
            for token in sorted(offered, key=appeal, reverse=True):
                data = held + token.text
                end = STRING_PART.match(data).end()  # type: ignore[union-attr]
                closes = data[end : end + 1] == b'"'
                if token.text and (closes or OPEN_ESCAPE.fullmatch(data, end)):
                    with suppress(UnicodeDecodeError):
                        text, used = codecs.utf_8_decode(data[:end], "strict", closes)
                        break
            else:
                raise OutOfTokens
            if closes:
                return self.write(text + '"')
            self.confidence *= token.chance
            if used == len(data):
                self.write(text)
                held, ids = b"", ()
            else:
                held, ids = data, (*ids, token.id)

    def number(self, space: str, whole: bool, favour: Callable[[str], float]) -> None:
        """Write a JSON number. `favour` weighs its first digit."""
        self.write(space + ("-" if self.wants("-") > 0.5 else ""))
        if self.choose(DIGITS, favour) != "0":
            self._more_digits()
        if not whole and self.wants(".") > 0.5:
            self.write(".")
            self._digits()
        if not whole and self.wants("e", "E") > 0.5:
            self.write("e")
            self.write("-" if self.wants("-") > 0.5 else "")
            self._digits()

    def _digits(self) -> None:
        self.choose(DIGITS)
        self._more_digits()

    def _more_digits(self) -> None:
        while self.wants(*DIGITS) > 0.5:
            self.choose(DIGITS)


def _fitting(token: bytes, rests: dict[str, bytes]) -> list[str]:
    """The options that a token spells, or else nearly spells, as "Multiply" does "mul"."""
    exact = [o for o, rest in rests.items() if rest.startswith(token) or token.startswith(rest)]
    if exact or not token:
        return exact if token else []
    shared = {option: _shared_start(rest.lower(), token.lower()) for option, rest in rests.items()}
    enough = max(min(3, len(token)), *shared.values())
    return [option for option, length in shared.items() if length >= enough]


def _shared_start(first: bytes, second: bytes) -> int:
    differences = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
