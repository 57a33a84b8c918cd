"""Draft the built-in model's next call: choose its function, and write its arguments."""

import math
from typing import NamedTuple

from skillkit.local import listing, prompt, steps
from skillkit.local.calls import ArgumentWriter
from skillkit.local.judge import Argument, Judge
from skillkit.local.ledger import Call, Ledger, is_lookup
from skillkit.local.pen import Pen, Predict
from skillkit.local.schema import as_json, fields
from skillkit.local.steer import Steer
from skillkit.local.support import Evidence, relevance
from skillkit.record import Json

# The least chance at which...
RUNNER_UP = 0.02  # a second function is drafted, if the first one's draft is weak
UNNAMED = 0.25  # that function is called, though it may change things and the user didn't name it
SHAKY = 0.1  # a value goes into a further call that was the second choice

LONG_LISTING = 1400  # characters; beyond it, parameters are shown once their function is chosen


class Draft(NamedTuple):
    call: Call
    required: dict[str, Argument]
    guessed: list[str]
    chance: float  # of its function's name
    text: str

    @property
    def confidence(self) -> float:
        """In the required values. A text has many spellings, which is little cause for doubt."""
        return math.prod(
            max(a.confidence, 0.9 if a.supported and is_text(a.value) else 0)
            for a in self.required.values()
        )


def is_text(value: object) -> bool:
    return isinstance(value, str) or " " in as_json(value)


class Drafter:
    def __init__(self, predict: Predict, messages: list[Json], functions: list[Json], limit: int):
        self.messages, self.functions = messages, {f["name"]: f for f in functions}
        self.evidence = Evidence("\n".join(message["content"] for message in messages))
        self.ledger = Ledger(messages, self.functions)
        self.done, self.errors = self.ledger.done, self.ledger.errors

        texts = {f["name"]: listing.describe(f) for f in functions}
        self.relevance = relevance(self.ledger.wording, texts)
        self.is_long = len(texts) > 1 and sum(map(len, texts.values())) > LONG_LISTING
        lines = map(listing.heading, functions) if self.is_long else texts.values()
        self.listing = "\n".join(lines)
        self.chosen = [name for name, _ in self.done if name in self.functions]
        self.must_call = False
        self.pen = Pen(predict, self.opening(), limit)

    def opening(self, ask: str = "") -> str:
        ask = ask or (prompt.MEND if self.errors else prompt.NEXT_STEP)
        chosen = dict.fromkeys(self.chosen if self.is_long else ())
        details = "\n".join(listing.details(self.functions[name]) for name in chosen)
        return prompt.render(self.messages, self.listing, details, ask)

    def overlooked(self, calls: list[Call]) -> list[str]:
        """The functions that the question names in full, and that have not been called."""
        made = self.done + calls
        return [name for name in self.functions if self.ledger.named(name, made) == 1]

    def best_draft(self, written: str, names: list[str], calls: list[Call]) -> Draft:
        """A call of the likeliest function, or of the runner-up if its values are much surer."""
        self.pen.text = self.opening() + written
        odds = self.pen.odds(f'{name}"' for name in names) if len(names) > 1 else {}
        hint = 0.5 if calls else 1
        weights = {n: (odds.get(f'{n}"', 1) + 1e-4) * self.relevance[n] ** hint for n in names}
        chances = {name: weight / sum(weights.values()) for name, weight in weights.items()}
        first, *others = sorted(names, key=lambda name: -chances[name])
        draft = self.draft(first, chances[first], written)
        made = dict(self.done + calls)
        for source in [n for n in steps.sources(self.ledger, draft.call) if n not in made][:1]:
            if self.is_grounded(lookup := self.draft(source, draft.chance, written), calls):
                return lookup
        is_void = bool(draft.guessed) or draft.call in self.done + calls
        overlooked = self.overlooked(calls) if is_void and calls else []
        others = [name for name in others if chances[name] >= RUNNER_UP or name in overlooked]
        # After results, a doubt is mostly over which value goes where, and not over the function.
        doubt = 1 if self.done else draft.chance * draft.confidence
        if others and (is_void or doubt < chances[others[0]]):
            chance = chances[others[0]] / (1 - draft.chance if is_void else 1)
            second = self.draft(others[0], chance, written)
            is_surer = second.chance * second.confidence > draft.chance * draft.confidence
            rivals = [*self.done, *calls, draft.call]
            is_meant = chances[others[0]] >= UNNAMED or self.ledger.named(others[0], rivals) > 0
            is_safe = is_meant or is_lookup(others[0]) or others[0] in made
            if is_safe and self.is_grounded(second, calls) and (is_surer or is_void):
                return second
        return draft

    def is_grounded(self, draft: Draft, calls: list[Call]) -> bool:
        """Whether the conversation asks for a call that was not the model's own first choice."""
        name, made = draft.call[0], self.done + calls
        if draft.guessed or not made:
            return not draft.guessed and any(map(self.evidence.supports, draft.call[1].values()))
        is_asked = self.ledger.named(name, made) or self.ledger.has_news(draft.call, made)
        if not self.done:
            return bool(is_asked) and all(a.confidence > SHAKY for a in draft.required.values())
        if self.errors:
            return draft.call not in made and steps.may_follow(self.ledger, draft.call)
        return steps.is_next_step(self.ledger, draft.call)

    def draft(self, name: str, chance: float, written: str) -> Draft:
        self.chosen.append(name)
        opening, schema = self.opening(), self.functions[name].get("parameters") or {}
        self.pen.text = f'{opening}{written}{name}", "arguments":'
        judge, needed = Judge(self.evidence, self.ledger, name), fields(schema)[0]
        writer = ArgumentWriter(self.pen, judge, Steer(self.evidence, self.ledger, name), schema)
        arguments = writer.object(schema, may_guess=self.must_call or name in dict(self.done))
        required = {key: arguments[key] for key in needed}
        call = (name, {key: argument.value for key, argument in arguments.items()})
        text = self.pen.text.removeprefix(opening)
        return Draft(call, required, judge.guesses(arguments, needed), chance, text)
