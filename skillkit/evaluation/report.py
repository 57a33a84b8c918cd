"""The metrics of an evaluation, and the paired comparison of two."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from skillkit.atomic import append_line
from skillkit.errors import DefinitionError
from skillkit.evaluation.cases import Case
from skillkit.evaluation.drawing import Table, as_bundle, as_text
from skillkit.evaluation.judge import Verdict
from skillkit.evaluation.progress import Attempt, as_example
from skillkit.evaluation.stats import Estimate, gain, margin, share
from skillkit.record import Json, Run
from skillkit.redact import Redactor
from skillkit.views.formatting import call_text, clip
from skillkit.views.language import tr
from skillkit.views.messages import translate

NO_CALL = "(no call)"
CHART_SIZE = 12  # with more skills than this, the chart keeps the most confused ones


@dataclass(repr=False)
class Outcome:
    """One case, the model's attempt at it, and the verdict on each turn."""

    case: Case
    attempt: Attempt
    verdicts: list[Verdict]
    sensitive: Collection[str] = ()  # the names of fields to redact

    @property
    def exact(self) -> bool:
        """Whether every turn was played, and had no fault."""
        return len(self.verdicts) == len(self.case.turns) and not self.faults

    @property
    def faults(self) -> list[str]:
        return [fault for verdict in self.verdicts for fault in verdict.faults]

    @property
    def intent(self) -> bool:
        return all(verdict.due == verdict.chosen for verdict in self.verdicts)

    @property
    def calls(self) -> list[Json]:
        """Every call of every turn, the refused ones too."""
        return [call for seen in self.attempt.transcript() for call in seen["calls"]]

    def redactor(self) -> Redactor:
        """A redactor that knows the secrets in the case and in the attempt."""
        redactor = Redactor([*self.sensitive, *self.attempt.sensitive])
        calls = self.calls
        for turn in self.case.turns:
            redactor.learn(list(turn.results.values()))
            calls += [*turn.every_call, *turn.forbidden]
        redactor.learn(
            [[call.get(key) for key in ("arguments", "with", "result")] for call in calls]
        )
        redactor.learn(self.case.history)
        return redactor

    def __repr__(self) -> str:
        question, faults = self.redactor().data([self.case.question, self.faults])
        return f"Outcome(question={question!r}, exact={self.exact}, faults={faults})"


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
        tried = filter(None, (outcome.calls for outcome in self.scored))
        return share([all(call["ran"] for call in calls) for calls in tried])

    @property
    def exact(self) -> Estimate:
        """How often it met the whole case: the calls, their arguments and the answers."""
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
        for verdict in (verdict for outcome in self.scored for verdict in outcome.verdicts):
            due, chosen = verdict.due, verdict.chosen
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
            return tr("The change in exact match could be luck: its interval includes 0.")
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
        waiting.setdefault(_asked(outcome.case), []).append(outcome)
    old, new = [], []
    for outcome in before.scored:
        if twins := waiting.get(_asked(outcome.case)):
            old.append(outcome)
            new.append(twins.pop(0))
    if not old:
        raise DefinitionError("These reports have no scored case in common.")
    return Comparison(Report(before.name, old), Report(after.name, new))


def _asked(case: Case) -> str:
    return repr([case.history, *((turn.question, turn.results) for turn in case.turns)])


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
    header = [tr("Question"), tr("Expected"), tr("Got")]
    if any(outcome.attempt.turns for outcome in report.failures):
        header.append(tr("Why"))  # for a first step, the two columns before it say so
    wrong = [row[: len(header)] for outcome in report.failures for row in _failed_turns(outcome)]
    unscored = [o.redactor().data([o.case.question, o.attempt.failure]) for o in report.unscored]
    return [
        Table(title, [tr("Metric"), tr("Value (95% interval)")], metrics),
        _confusion(report),
        Table(tr("Failures"), header, wrong, long=True),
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
        [_question(a, a.redactor()), tr("right") if b.exact else tr("wrong"), _gist(a), _gist(b)]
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


def _failed_turns(outcome: Outcome) -> Iterator[list[str]]:
    hide = outcome.redactor()
    turns = zip(outcome.case.turns, outcome.attempt.transcript(), outcome.verdicts, strict=False)
    for count, (turn, seen, verdict) in enumerate(turns, 1):
        if verdict.faults:
            nothing = tr("(no call needed)") if turn.may_call else tr("(no call)")
            expected = "\n".join(_call(call, hide) for call in turn.calls) or nothing
            why = "\n".join(hide.data(verdict.faults))
            yield [_question(outcome, hide, count), expected, _reply(seen, hide), why]


def _question(outcome: Outcome, hide: Redactor, count: int | None = None) -> str:
    """The questions up to this turn: a later one means little alone."""
    return " → ".join(hide.text(turn.question) for turn in outcome.case.turns[:count][-3:])


def _gist(outcome: Outcome) -> str:
    """The first turn that went wrong, or else the last."""
    turns = list(zip(outcome.attempt.transcript(), outcome.verdicts, strict=True))
    seen, _ = next((turn for turn in turns if turn[1].faults), turns[-1])
    return _reply(seen, outcome.redactor())


def _reply(seen: Json, hide: Redactor) -> str:
    lines = []
    for call in seen["calls"]:
        why = translate(hide.text(call["error"] or ""))
        words = {"call": _call(call, hide), "why": clip(why, 500)}
        failed = tr("{call} failed: {why}", **words) if call["error"] else words["call"]
        lines.append(failed if call["ran"] else tr("{call} was refused: {why}", **words))
    said = clip(hide.text(seen["answer"]), 200)
    if not lines:
        return f"{tr('(no call)')} {said}"
    return "\n".join(lines if seen["status"] == "proposed" else [*lines, said])


def _call(call: Json, hide: Redactor) -> str:
    text = call_text(call["name"], hide.data(call.get("arguments", call.get("with", {}))))
    if "arguments" not in call:  # the other arguments are open
        text = text[:-1] + (", …)" if call.get("with") else "…)")
    return clip(text, 500)
