"""An upper bound on the error rate of suggestions, from a random sample that was checked."""

import math
from bisect import bisect_left
from decimal import ROUND_CEILING, Context
from typing import NamedTuple

import numpy as np

RISK = 0.05  # The chance that any bound of any of a track's audits is too low.
_FIRST_SHARE = 0.8  # Most studies are audited once, so the first audit gets most of the risk.


class AuditResult(NamedTuple):
    """An audit in words, for a methods section, and in numbers.

    Attributes:
        wrong, missed: Upper bounds on these shares, from 0 to 1. `missed` is None for blocks.
        border_ms: The median error of the right finds' borders in the sample, if there are any.
    """

    sentence: str
    wrong: float
    missed: float | None = None
    border_ms: float | None = None


def risk_of(attempt: int) -> float:
    """Return the part of `RISK` that a track's audit of this number (from 1) may use.

    People audit again until the result is good. The parts of all audits add up to `RISK`, so the
    bound holds whichever audit is reported.
    """
    if attempt == 1:
        return RISK * _FIRST_SHARE
    return RISK * (1 - _FIRST_SHARE) / (attempt * (attempt - 1))


def draw_sample(population: int, size: int, seed: int) -> list[int]:
    """Return `size` distinct indices below `population` in random order, or all of them."""
    rng = np.random.default_rng(seed)
    return [int(index) for index in rng.choice(population, min(size, population), replace=False)]


def error_bound(population: int, size: int, errors: int, attempt: int = 1) -> float:
    """Return an exact upper bound (0 to 1) on the error rate of the suggestions not sampled.

    It holds if the suggestions and the size were fixed before the sample was seen. It is 0 when
    the sample is the whole population. `attempt` counts the track's audits from 1.
    """
    if not 0 <= errors <= size <= population:
        raise ValueError(
            f"expected 0 <= errors <= size <= population, got {errors}, {size} and {population}"
        )

    def ruled_out(outside: int) -> bool:
        """Whether so many errors outside the sample make its result too unlikely."""
        wrong, right = errors + outside, population - errors - outside
        possible = range(max(size - right, 0), errors + 1)
        ways = (_log_choose(wrong, k) + _log_choose(right, size - k) for k in possible)
        return sum(math.exp(one - samples) for one in ways) <= risk_of(attempt)

    samples, rest = _log_choose(population, size), population - size
    return bisect_left(range(1, rest + 1), True, key=ruled_out) / max(rest, 1)


def block_result(
    population: int, size: int, errors: int, attempt: int, covered: str
) -> AuditResult:
    """Return the result of an audit of segments. `covered` says which were audited."""
    bound, rest = error_bound(population, size, errors, attempt), population - size
    most, checked = round(bound * rest), "labelled manually without seeing the suggestion"
    found = {0: "no suggestion was wrong", 1: "1 suggestion was wrong"}.get(
        errors, f"{errors:,} suggestions were wrong"
    )
    sentence = f"Every segment with a suggested label (n = {size:,}) was {checked}; {found}."
    if rest:
        sentence = (
            f"Of {population:,} segments with automatically suggested labels, a simple random "
            f"sample of {size:,} was {checked}; {found}. With {100 * (1 - RISK):g}% confidence, "
            f"the error rate of the remaining {rest:,} is at most {rounded_up(most, rest)} "
            f"({most:,} of {rest:,}; exact one-sided hypergeometric bound, corrected for repeated "
            f"audits; this was audit {attempt})."
        )
    scope = f"The audit covers labels, and neither borders nor missed movements: {covered}."
    return AuditResult(f"{sentence} {scope}", bound)


def rounded_up(part: int, whole: int) -> str:
    """Return a share as a percentage. A bound that was rounded down would claim too much."""
    return f"{Context(prec=2, rounding=ROUND_CEILING).divide(100 * part, whole):f}%"


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
