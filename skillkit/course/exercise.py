"""An exercise: a check that says what is wrong with an attempt, a hint and a solution."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from textwrap import dedent
from typing import Any

from skillkit.views import html
from skillkit.views.formatting import clip
from skillkit.views.language import tr

Check = Callable[..., None]
LONGEST_FEEDBACK = 1_000


class Unmet(Exception):
    """An attempt is wrong. The message is for the learner."""


def expect(condition: object, feedback: str, /, **values: object) -> None:
    """End the check with this feedback, translated and filled in, unless `condition` holds."""
    if not condition:
        raise Unmet(tr(feedback, **values))


@dataclass(frozen=True)
class Exercise:
    judge: Check
    hint: str
    solution: str
    wrong: Sequence[str]  # likely mistakes; the tests make sure that the check refuses them

    def check(self, *attempt: Any) -> html.Html:
        """Judge an attempt. This never raises, so an unsolved exercise doesn't stop Run All."""
        try:
            self.judge(*attempt)
        except Unmet as unmet:
            return self._not_yet(str(unmet))
        except Exception as error:
            raised = f"{type(error).__name__}: {error}"
            return self._not_yet(tr("Checking your code raised {error}", error=raised))
        verdict = html.box(html.badge(tr("Correct"), "good"), tr("Well done."), tone="good")
        return html.join(verdict, self._solution())

    def _not_yet(self, feedback: str) -> html.Html:
        said = html.prose(clip(feedback, LONGEST_FEEDBACK))
        verdict = html.box(html.badge(tr("Not yet"), "warn"), said, tone="warn")
        hint = html.folded(tr("Hint"), html.box(tr(self.hint)))
        return html.join(verdict, hint, self._solution())

    def _solution(self) -> html.Html:
        return html.folded(tr("Solution"), html.box(html.block(self.solution)))


def exercise(*, hint: str, solution: str, wrong: Sequence[str]) -> Callable[[Check], Exercise]:
    """Turn a check into an exercise. `solution` and each `wrong` replace the starter code."""

    def tidy(source: str) -> str:
        return dedent(source).strip()

    return lambda judge: Exercise(judge, hint, tidy(solution), [tidy(each) for each in wrong])
