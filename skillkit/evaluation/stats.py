"""Shares and paired differences, with 95% confidence intervals.

`share` and `gain` take one or more groups of cases, and weight the groups equally.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, stdev

from skillkit.views.language import tr

Z = 1.96


@dataclass(frozen=True, repr=False)
class Estimate:
    """A measured value, and the range in which the true one probably lies."""

    value: float
    low: float
    high: float
    count: int
    signed: bool = False

    def __repr__(self) -> str:
        if not self.count:
            return tr("no cases")
        form = "+.0%" if self.signed else ".0%"
        value, low, high = (format(number, form) for number in (self.value, self.low, self.high))
        return tr("{value} ({low} to {high})", value=value, low=low, high=high)


def share(*groups: Sequence[bool]) -> Estimate:
    """How often it was true. Wilson's interval holds up with few cases, and near 0 and 1."""
    groups = tuple(filter(None, groups))
    if not groups:
        return Estimate(float("nan"), 0.0, 1.0, 0)
    value, n = fmean(map(fmean, groups)), _worth(groups)
    centre = value + Z**2 / (2 * n)
    reach = Z * sqrt(value * (1 - value) / n + Z**2 / (4 * n**2))
    low, high = ((centre + side * reach) / (1 + Z**2 / n) for side in (-1, 1))
    return Estimate(value, max(0.0, low), min(1.0, high), sum(map(len, groups)))


def gain(*groups: Sequence[tuple[bool, bool]]) -> Estimate:
    """The change in a share, from (before, after) on the same cases: Bonett and Price's interval.

    Only the cases on which the two sides differ say which is better.
    """
    groups = tuple(filter(None, groups))
    if not groups:
        return Estimate(float("nan"), -1.0, 1.0, 0, signed=True)
    won = fmean(fmean(after > before for before, after in group) for group in groups)
    lost = fmean(fmean(after < before for before, after in group) for group in groups)
    n = _worth(groups)
    up, down = (won * n + 1) / (n + 2), (lost * n + 1) / (n + 2)
    reach = Z * sqrt((up + down - (up - down) ** 2) / (n + 2))
    low, high = max(-1.0, up - down - reach), min(1.0, up - down + reach)
    return Estimate(won - lost, low, high, sum(map(len, groups)), signed=True)


def margin(values: Sequence[float]) -> float:
    """How far the mean of two or more values may be off, by the normal approximation."""
    return Z * stdev(values) / sqrt(len(values))


def _worth(groups: Sequence[Sequence[object]]) -> float:
    """The effective number of cases: groups of unequal size are worth fewer than they hold."""
    return len(groups) ** 2 / sum(1 / len(group) for group in groups)
