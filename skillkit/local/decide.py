"""Decide the built-in model's move: calls, a question about a missing value, or an answer.

A small model will call something for almost any question, and fill it in with anything. So it
drafts each call, and the draft is sent only if the model was sure enough of it.
"""

import math
from dataclasses import dataclass, field

from skillkit.local import prompt, steps
from skillkit.local.draft import Draft, Drafter
from skillkit.local.ledger import Call, values_of
from skillkit.local.support import is_number

# The least chance at which...
DRAFT = 0.15  # a call is drafted at all
ASK = 0.5  # the user is asked for a value that the draft had to guess
FIRST = 0.45  # a first call is sent
FOLLOW_UP = 0.5  # a call is sent after results
RETRY = 0.02  # a call is sent after an error, or as a next step that the question spells out
ANOTHER = 0.5  # a further call joins the reply
OVERLOOKED = 0.1  # the same, if the question names a function that has not been called
UNSAID = 0.8  # a value that nobody gave goes into a further call that brings no news

ANSWERED = 0.49  # the least wish to call once the user has replied; below ASK, so as not to nag
MOST_CALLS = 12


@dataclass
class Move:
    calls: list[Call] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # the parameters to ask the user for


class Decider(Drafter):
    def decide(self, must_call: bool, most: int = MOST_CALLS) -> Move:
        move, written, names = Move(), '<tool_call>[{"name": "', list(self.functions)
        self.must_call = must_call
        wish = 1.0 if must_call else self.wish()
        for _ in range(most if wish >= DRAFT else 0):
            draft = self.best_draft(written, names, move.calls)
            if not (move.calls or self.done or must_call) and draft.guessed:
                is_meant = wish >= ASK or self.ledger.named(draft.call[0], []) >= 0.5
                return Move(missing=draft.guessed if is_meant else [])
            if must_call and not move.calls:
                move.calls.append(draft.call)
            elif draft.call not in self.done:
                if not self.is_sound(draft, move.calls, wish):
                    break
                move.calls.append(draft.call)
            written = draft.text + "}"
            if not (names := self.next_names(written, move.calls)):
                break
            written += ', {"name": "'
        return move

    def is_sound(self, draft: Draft, earlier: list[Call], wish: float) -> bool:
        if draft.guessed or draft.call in earlier:
            return False
        if not self.errors and steps.is_mirror(self.ledger, draft.call, self.done + earlier):
            return False
        if self.done and not steps.may_follow(self.ledger, draft.call):
            return False
        if earlier:
            return self.adds_to(draft, earlier)
        if self.done:
            if self.errors and all(argument.supported for argument in draft.required.values()):
                return True
            is_due = self.errors or steps.is_next_step(self.ledger, draft.call)
            return draft.chance * draft.confidence >= (RETRY if is_due else FOLLOW_UP)
        name = draft.call[0]
        named = max(self.ledger.question.mentions(name), self.ledger.named(name, []))
        return wish * math.sqrt(draft.confidence) >= FIRST * (1 - 0.7 * named)

    def adds_to(self, draft: Draft, earlier: list[Call]) -> bool:
        """Whether a call belongs in a reply that has calls already."""
        if steps.must_wait(self.ledger, draft.call, earlier):
            return False
        known = values_of(earlier)
        unsaid = [a for a in draft.required.values() if not a.supported and a.value not in known]
        if any(is_number(a.value) for a in unsaid):
            return False  # a number from nowhere stands for a result that has yet to come
        if self.ledger.has_news(draft.call, earlier) or self.evidence.foreign:
            return True
        return all(argument.confidence > UNSAID for argument in unsaid)

    def wish(self) -> float:
        """The chance that the model, left alone, would make a call."""
        wish = self.pen.wants("<")
        # It asked for a value in order to make a call, but a bare value doesn't remind it of that.
        is_answered = prompt.has_asked(self.messages) and not self.done
        is_halfway = steps.is_stepwise(self.ledger) and len(self.done) == 1
        return max(wish, ANSWERED) if is_answered or is_halfway else wish

    def another(self, written: str) -> float:
        self.pen.text = self.opening() + written
        return self.pen.comma()

    def next_names(self, written: str, calls: list[Call]) -> list[str]:
        """The functions that a further call may go to. The model tends to stop too early."""
        chance = self.another(written)
        if chance >= ANOTHER:
            return list(self.functions)
        return self.overlooked(calls) if chance >= OVERLOOKED else []
