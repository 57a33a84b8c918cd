"""The metrics of an evaluation, and the paired comparison of two."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from skillkit.errors import DefinitionError
from skillkit.evaluation.cases import Case
from skillkit.evaluation.drawing import Table, as_bundle, as_text
from skillkit.evaluation.progress import Attempt, as_example
from skillkit.evaluation.stats import Estimate, gain, margin, share
from skillkit.jsonl import append_line
from skillkit.record import Json, Run
from skillkit.views.formatting import call_text, clip
from skillkit.views.language import tr

NO_CALL = "(no call)"
CHART_SIZE = 12  # with more skills than this, the chart keeps the most confused ones


@dataclass
class Outcome:
    """One case, the model's attempt at it, and whether that was exactly right."""

    case: Case
    attempt: Attempt
    exact: bool

    @property
    def chosen(self) -> list[str]:
        """The skills that the model chose. With only bad arguments, it still chose a skill."""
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
        return as_text(report_tables(self))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return as_bundle(report_tables(self))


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
        return as_text(comparison_tables(self))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return as_bundle(comparison_tables(self))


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


def export_finetuning(source: Report | Iterable[Run], path: str | Path) -> int:
    """Append a report's exact matches, or runs that ended well, to a file. Returns how many.

    Left out: a run with a refused or failed call, with a skill that has sensitive fields, or
    with a secret anywhere in it.
    """
    if isinstance(source, Iterable):
        examples = [as_example(run) for run in source]
    else:
        examples = [outcome.attempt.example for outcome in source.scored if outcome.exact]
    good = list(filter(None, examples))
    for example in good:
        append_line(Path(path), example)
    return len(good)


# How reports and comparisons are laid out.


def report_tables(report: Report) -> list[Table]:
    title = tr("{name}: {count} cases", name=_name(report), count=len(report.scored))
    metrics = [list(row) for row in _metrics(report).items()]
    wrong = [[o.case.question, _calls(o.case.calls), _reply(o.attempt)] for o in report.failures]
    unscored = [[o.case.question, str(o.attempt.failure)] for o in report.unscored]
    return [
        Table(title, [tr("Metric"), tr("Value (95% interval)")], metrics),
        _confusion(report),
        Table(tr("Failures"), [tr("Question"), tr("Expected"), tr("Got")], wrong, long=True),
        Table(tr("Not scored"), [tr("Question"), tr("Error")], unscored, long=True),
    ]


def comparison_tables(comparison: Comparison) -> list[Table]:
    before, after = comparison.before, comparison.after
    old, new = _metrics(before), _metrics(after)
    gains = {tr("Intent accuracy"): comparison.intent, tr("Exact match"): comparison.exact}
    metrics = [
        [name, old[name], new[name], str(gains.get(name, ""))] for name in old if name in new
    ]
    changed = [
        [
            a.case.question,
            tr("right") if b.exact else tr("wrong"),
            _reply(a.attempt),
            _reply(b.attempt),
        ]
        for a, b in comparison.pairs
        if a.exact != b.exact
    ]
    names = " → ".join(dict.fromkeys([_name(before), _name(after)]))
    title = tr("{name}: {count} cases", name=names, count=len(before.scored))
    sides = [tr("Before"), tr("After")]
    return [
        Table(
            f"{title}\n{comparison.verdict}",
            [tr("Metric"), *sides, tr("Change (95% interval)")],
            metrics,
        ),
        Table(tr("Cases that changed"), [tr("Question"), tr("Now"), *sides], changed, long=True),
    ]


def _name(report: Report) -> str:
    sources = sorted({outcome.attempt.source for outcome in report.scored} - {"live"})
    return report.name + "".join(f" ({tr(source)})" for source in sources)


def _metrics(report: Report) -> dict[str, str]:
    metrics = {
        tr("Intent accuracy"): str(report.intent),
        tr("Argument validity"): str(report.validity),
        tr("Exact match"): str(report.exact),
    }
    means: list[tuple[str, Sequence[float], str]] = [
        (tr("Tokens per case"), report.tokens, "{:.0f}"),
        (tr("Time per case"), report.seconds, "{:.2f} s"),
    ]
    for name, values, form in means:
        if values:
            figures = [sum(values) / len(values), *([margin(values)] if len(values) > 1 else [])]
            metrics[name] = " ± ".join(map(form.format, figures))
    return metrics


def _confusion(report: Report) -> Table:
    pairs = report.confusion
    ranked = sorted(pairs, key=lambda pair: (pair[0] == pair[1], -pairs[pair], pair))
    every = list(dict.fromkeys(name for pair in ranked for name in pair))
    names = {
        name: tr("(no call)") if name == NO_CALL else name for name in sorted(every[:CHART_SIZE])
    }
    rows = [[names[due], *(str(pairs[due, chosen]) for chosen in names)] for due in names]
    title = tr("Skills expected (rows) and chosen (columns)")
    if len(every) > CHART_SIZE:
        title += tr(": the {shown} most confused of {count}", shown=CHART_SIZE, count=len(every))
    return Table(title, ["", *names.values()], rows, chart=True)


def _calls(calls: list[Json]) -> str:
    lines = []
    for call in calls:
        name = call["name"]
        text = (
            clip(call_text(name, call["arguments"]), 500) if "arguments" in call else f"{name}(…)"
        )
        if "error" in call:
            text = tr("{call} was refused: {why}", call=text, why=call["error"])
        lines.append(text)
    return "\n".join(lines) or tr("(no call)")


def _reply(attempt: Attempt) -> str:
    said = "" if attempt.calls or attempt.refused else f" {clip(attempt.text, 200)}"
    return _calls(attempt.refused + attempt.calls) + said
