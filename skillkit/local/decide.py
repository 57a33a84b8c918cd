"""Decide the built-in model's move: calls, a question about a missing value, or an answer.

A small model will call something for almost any question, and fill it in with anything. So it
drafts each call, and the draft is sent only if the model was sure enough of it.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from skillkit.local import prompt
from skillkit.local.calls import ArgumentWriter
from skillkit.local.judge import Argument, Judge
from skillkit.local.pen import Pen, Predict
from skillkit.local.schema import as_json, fields
from skillkit.local.support import Evidence, relevance
from skillkit.record import Json

# The least chance at which...
DRAFT = 0.15  # a call is drafted at all
ASK = 0.5  # the user is asked for a value that the draft had to guess
FIRST = 0.45  # a first call is sent
FOLLOW_UP = 0.5  # a call is sent after results
RETRY = 0.02  # a call is sent after an error
ANOTHER = 0.5  # a further call joins the reply
RUNNER_UP = 0.02  # a second function is drafted, if the first one's draft is weak

ANSWERED = 0.49  # the least wish to call once the user has replied; below ASK, so as not to nag
LONG_LISTING = 1400  # characters; beyond it, parameters are shown once their function is chosen
MOST_CALLS = 12

Call = tuple[str, Json]


@dataclass
class Move:
    calls: list[Call] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # the parameters to ask the user for


class Draft(NamedTuple):
    call: Call
    required: dict[str, Argument]
    guessed: list[str]
    chance: float  # of its function's name
    text: str

    @property
    def confidence(self) -> float:
        """In the required values. A phrase has many spellings, which is little cause for doubt."""
        return math.prod(
            max(a.confidence, 0.9 if a.supported and " " in as_json(a.value) else 0)
            for a in self.required.values()
        )


class Decider:
    def __init__(self, predict: Predict, messages: list[Json], functions: list[Json], limit: int):
        self.messages, self.functions = messages, {f["name"]: f for f in functions}
        self.evidence = Evidence("\n".join(message["content"] for message in messages))
        asked = max((i for i, m in enumerate(messages) if m["role"] == "user"), default=0)
        since = [call["function"] for m in messages[asked:] for call in m.get("tool_calls", ())]
        self.done = [(call["name"], prompt.arguments_of(call)) for call in since]
        self.question = Evidence(messages[asked]["content"])
        self.results = Evidence("\n".join(m["content"] for m in messages[asked + 1 :]))
        self.errors = prompt.latest_errors(messages)

        texts = {f["name"]: prompt.describe(f, detailed=True) for f in functions}
        self.relevance = relevance(messages[asked]["content"], texts)
        is_short = len(texts) == 1 or sum(map(len, texts.values())) < LONG_LISTING
        self.detailed = set(texts) if is_short else {name for name, _ in self.done}
        self.must_call = False
        self.pen = Pen(predict, self.opening(), limit)

    def opening(self, ask: str = "") -> str:
        ask = ask or (prompt.MEND if self.errors else prompt.NEXT_STEP)
        return prompt.render(self.messages, list(self.functions.values()), self.detailed, ask)

    def decide(self, must_call: bool, most: int = MOST_CALLS) -> Move:
        move, written = Move(), '<tool_call>[{"name": "'
        self.must_call = must_call
        wish = 1.0 if must_call else self.wish()
        for _ in range(most if wish >= DRAFT else 0):
            draft = self.best_draft(written, 0.5 if move.calls else 1)
            if not (move.calls or self.done or must_call) and draft.guessed:
                return Move(missing=draft.guessed if wish >= ASK else [])
            if must_call and not move.calls:
                move.calls.append(draft.call)
            elif draft.call not in self.done:
                if not self.is_sound(draft, move.calls, wish):
                    break
                move.calls.append(draft.call)
            written = draft.text + "}"
            if self.another(written) < ANOTHER:
                break
            written += ', {"name": "'
        return move

    def is_sound(self, draft: Draft, earlier: list[Call], wish: float) -> bool:
        if draft.guessed or draft.call in earlier:
            return False
        if earlier:  # a number from nowhere stands for a result that has yet to come
            known = [value for _, arguments in earlier for value in arguments.values()]
            numbers = [a for a in draft.required.values() if type(a.value) in (int, float)]
            return all(number.supported or number.value in known for number in numbers)
        if self.done:
            return draft.chance * draft.confidence >= (RETRY if self.errors else FOLLOW_UP)
        named = self.question.mentions(draft.call[0])
        return wish * math.sqrt(draft.confidence) >= FIRST * (1 - 0.7 * named)

    def wish(self) -> float:
        """The chance that the model, left alone, would make a call."""
        wish = self.pen.wants("<")
        # It asked for a value in order to make a call, but a bare value doesn't remind it of that.
        has_asked = any(m["content"].startswith(prompt.ASK_FOR) for m in self.messages[-2:-1])
        return max(wish, ANSWERED) if has_asked else wish

    def another(self, written: str) -> float:
        self.pen.text = self.opening() + written
        return self.pen.comma()

    def best_draft(self, written: str, hint: float) -> Draft:
        """A call of the likeliest function, or of the runner-up if its values are much surer."""
        self.pen.text = self.opening() + written
        names = list(self.functions)
        odds = self.pen.odds(f'{name}"' for name in names) if len(names) > 1 else {}
        weights = {n: (odds.get(f'{n}"', 1) + 1e-4) * self.relevance[n] ** hint for n in names}
        chances = {name: weight / sum(weights.values()) for name, weight in weights.items()}
        first, *others = sorted(names, key=lambda name: -chances[name])
        draft = self.draft(first, chances[first], written)
        if not others or chances[others[0]] < RUNNER_UP:
            return draft
        is_void = draft.guessed or draft.call in self.done
        if is_void or draft.chance * draft.confidence < chances[others[0]]:
            chance = chances[others[0]] / (1 - draft.chance if is_void else 1)
            second = self.draft(others[0], chance, written)
            is_surer = second.chance * second.confidence > draft.chance * draft.confidence
            if self.is_grounded(second) and (is_surer or is_void):
                return second
        return draft

    def is_grounded(self, draft: Draft) -> bool:
        """Whether the conversation asks for a call that was not the model's own first choice."""
        name, values = draft.call[0], list(draft.call[1].values())
        if draft.guessed or not self.done:
            return not draft.guessed and any(map(self.evidence.supports, values))
        called = [name for name, _ in self.done]
        is_named = self.question.mentions(name, besides=" ".join(called)) > 0
        used = [value for _, arguments in self.done for value in arguments.values()]
        is_new = any(self.question.supports(value) for value in values if value not in used)
        follows = bool(self.errors) or any(map(self.results.supports, values))
        return name not in called and follows and (is_named or is_new)

    def draft(self, name: str, chance: float, written: str) -> Draft:
        self.detailed.add(name)
        opening, schema = self.opening(), self.functions[name].get("parameters") or {}
        self.pen.text = f'{opening}{written}{name}", "arguments":'
        earlier = [arguments for called, arguments in self.done if called == name]
        judge, needed = Judge(self.evidence, self.errors, earlier), fields(schema)[0]
        writer = ArgumentWriter(self.pen, judge, schema)
        arguments = writer.object(schema, may_guess=self.must_call or bool(earlier))
        required, guessed = (
            {key: arguments[key] for key in needed},
            judge.guesses(arguments, needed),
        )
        call = (name, {key: argument.value for key, argument in arguments.items()})
        return Draft(call, required, guessed, chance, self.pen.text.removeprefix(opening))
