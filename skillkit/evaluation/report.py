"""The metrics of an evaluation, and the paired comparison of two."""

from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from skillkit.errors import DefinitionError
from skillkit.evaluation import drawing
from skillkit.evaluation.attempts import Attempt
from skillkit.evaluation.cases import Case
from skillkit.evaluation.drawing import NO_CALL
from skillkit.evaluation.stats import Estimate, gain, share
from skillkit.views.language import tr


@dataclass
class Outcome:
    """One case, what the model made of it, and whether that was exactly right."""

    case: Case
    attempt: Attempt
    exact: bool

    @property
    def chosen(self) -> list[str]:
        """The skills that the model went for. With only bad arguments, it still chose a skill."""
        if self.attempt.calls or not self.case.calls:
            return [call["name"] for call in self.attempt.calls]
        return list(dict.fromkeys(call["name"] for call in self.attempt.refused))

    @property
    def intent(self) -> bool:
        right = [self.case.calls, *self.case.also]
        return any(set(self.chosen) == {call["name"] for call in calls} for calls in right)


@dataclass(repr=False)
class Report:
    """The outcomes of one agent on some cases. It draws itself in a notebook."""

    name: str
    outcomes: list[Outcome]

    @property
    def scored(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if not outcome.attempt.failure]

    @property
    def unscored(self) -> list[Outcome]:
        """Cases without a reply. A server's failure is not a model's mistake."""
        return [outcome for outcome in self.outcomes if outcome.attempt.failure]

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.scored if not outcome.exact]

    @property
    def intent(self) -> Estimate:
        """How often it chose the right skills, or rightly none."""
        return share([outcome.intent for outcome in self.scored])

    @property
    def validity(self) -> Estimate:
        """Of the cases in which it made a call, how often no call was refused."""
        attempts = [outcome.attempt for outcome in self.scored]
        return share([not tried.refused for tried in attempts if tried.calls or tried.refused])

    @property
    def exact(self) -> Estimate:
        """How often it proposed the right calls with the right arguments."""
        return share([outcome.exact for outcome in self.scored])

    @property
    def tokens(self) -> list[int]:
        """Prompts and replies together, for each case whose server counted them."""
        counts = (o.attempt.prompt_tokens + o.attempt.completion_tokens for o in self.scored)
        return list(filter(None, counts))

    @property
    def seconds(self) -> list[float]:
        """The time of each case that was asked live."""
        return [o.attempt.seconds for o in self.scored if o.attempt.seconds is not None]

    @property
    def confusion(self) -> Counter[tuple[str, str]]:
        """How often each (expected, chosen) pair of skills came up."""
        pairs = Counter[tuple[str, str]]()
        for outcome in self.scored:
            chosen = set(outcome.chosen)
            due = chosen if outcome.intent else {call["name"] for call in outcome.case.calls}
            pairs.update((name, name) for name in sorted(due & chosen))
            pairs.update(zip_longest(sorted(due - chosen), sorted(chosen - due), fillvalue=NO_CALL))
            if not due and not chosen:
                pairs[NO_CALL, NO_CALL] += 1
        return pairs

    def __repr__(self) -> str:
        return drawing.as_text(drawing.report_tables(self))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return drawing.as_bundle(drawing.report_tables(self))


@dataclass(repr=False)
class Comparison:
    """Two reports whose outcomes are the same cases in the same order."""

    before: Report
    after: Report

    @property
    def pairs(self) -> list[tuple[Outcome, Outcome]]:
        return list(zip(self.before.outcomes, self.after.outcomes, strict=True))

    @property
    def intent(self) -> Estimate:
        return gain([(old.intent, new.intent) for old, new in self.pairs])

    @property
    def exact(self) -> Estimate:
        return gain([(old.exact, new.exact) for old, new in self.pairs])

    @property
    def verdict(self) -> str:
        if self.exact.low <= 0 <= self.exact.high:
            return tr("The change in exact match could be chance: its interval includes 0.")
        if self.exact.low > 0:
            return tr("Exact match is better, beyond chance.")
        return tr("Exact match is worse, beyond chance.")

    def __repr__(self) -> str:
        return drawing.as_text(drawing.comparison_tables(self))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return drawing.as_bundle(drawing.comparison_tables(self))


def compare(before: Report, after: Report) -> Comparison:
    """Compare two models, modes or sets of descriptions, on the cases that both were scored on."""
    waiting: dict[str, list[Outcome]] = {}
    for outcome in after.scored:
        waiting.setdefault(repr((outcome.case.question, outcome.case.history)), []).append(outcome)
    old, new = [], []
    for outcome in before.scored:
        if twins := waiting.get(repr((outcome.case.question, outcome.case.history))):
            old.append(outcome)
            new.append(twins.pop(0))
    if not old:
        raise DefinitionError("These reports have no scored case in common.")
    return Comparison(Report(before.name, old), Report(after.name, new))
