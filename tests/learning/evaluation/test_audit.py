from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from movelab.learning.evaluation.error_bound import (
    block_result,
    draw_sample,
    error_bound,
    risk_of,
)
from movelab.learning.evaluation.results import FindingScore
from movelab.learning.evaluation.stretch_bound import stretch_result


@st.composite
def audits(draw):
    population = draw(st.integers(2, 5000))
    size = draw(st.integers(1, population - 1))
    return population, size, draw(st.integers(0, size))


@given(audits(), st.sampled_from([1, 2, 7]))
def test_the_bound_is_the_last_count_that_the_sample_does_not_rule_out(audit, attempt):
    confidence = 1 - risk_of(attempt)
    population, size, errors = audit
    outside = round(error_bound(*audit, attempt) * (population - size))
    chance = hypergeom.cdf(errors, population, errors + outside, size)
    assert chance > 1 - confidence - 1e-9
    if outside < population - size:
        assert hypergeom.cdf(errors, population, errors + outside + 1, size) < 1 - confidence + 1e-9


@pytest.mark.parametrize(
    ("population", "size", "wrong"),
    [(800, 60, 44), (800, 60, 130), (50, 25, 9), (20_000, 200, 1050)],
)
def test_coverage_by_simulation(population, size, wrong):
    bounds = [error_bound(population, size, errors) for errors in range(size + 1)]
    samples = (draw_sample(population, size, seed) for seed in range(3000))
    found = [sum(index < wrong for index in sample) for sample in samples]
    covered = np.mean([(wrong - n) / (population - size) <= bounds[n] for n in found])
    # At least 95% less the simulation's own noise, and not by being needlessly wide.
    assert 0.94 < covered < 0.995


@pytest.mark.parametrize("wrong", [110, 130, 170])
def test_the_bound_holds_for_someone_who_audits_until_it_is_under_five_percent(wrong):
    """Each audit's sample gets labels, and the next is drawn from the suggestions that are left."""
    rng, bound = np.random.default_rng(wrong), cache(error_bound)

    def reports_too_low_a_bound(corrected):
        population, left = 2000, wrong
        for attempt in range(1, 9):
            errors = int(rng.hypergeometric(left, population - left, 100))
            reported = bound(population, 100, errors, attempt if corrected else 1)
            population, left = population - 100, left - errors
            if reported <= 0.05:
                break
        return left / population > reported

    assert np.mean([reports_too_low_a_bound(True) for _ in range(2000)]) < 0.05
    if wrong == 110:  # Just over the goal, trying again would fool an uncorrected bound.
        assert np.mean([reports_too_low_a_bound(False) for _ in range(2000)]) > 0.1


def test_a_sample_is_distinct_seeded_and_never_larger_than_the_population():
    sample = draw_sample(100, 30, 1)
    assert len(set(sample)) == 30
    assert sample == draw_sample(100, 30, 1) != draw_sample(100, 30, 2)
    assert sorted(draw_sample(5, 30, 1)) == [0, 1, 2, 3, 4]
    assert draw_sample(0, 30, 1) == []


def test_the_sentence_rounds_its_bound_up():
    assert error_bound(20_000, 300, 4) == 621 / 19_700  # 3.15%
    sentence = block_result(20_000, 300, 4, 1, "all").sentence
    assert "4 suggestions were wrong" in sentence
    assert "With 95% confidence, the error rate of the remaining 19,700 is at most 3.2%" in sentence


def test_a_sample_of_all_or_nothing_claims_no_bound():
    assert (error_bound(10, 10, 1), error_bound(10, 0, 0)) == (0, 1)
    assert "Every segment" in block_result(10, 10, 1, 1, "all").sentence
    assert "at most 100%" in block_result(10, 0, 0, 1, "all").sentence


@pytest.mark.parametrize("arguments", [(10, 11, 0), (10, 5, 6), (10, 5, -1)])
def test_impossible_audits_are_refused(arguments):
    with pytest.raises(ValueError, match="expected"):
        error_bound(*arguments)


@pytest.mark.parametrize(("bad", "group"), [(10, 1), (6, 4), (30, 4), (100, 2)])
def test_bounds_from_stretches_hold_when_errors_lie_together(bad, group):
    scores = [FindingScore(4, group * (n < bad), 4, group * (n < bad), ()) for n in range(200)]
    samples = ([scores[i] for i in draw_sample(200, 40, seed)] for seed in range(200))
    bounds = [stretch_result([4] * 200, sample, 1, "action", "")[1:3] for sample in samples]
    truth = bad * group / 800
    assert sum(min(both) < truth for both in bounds) <= 8
    assert sorted(max(both) for both in bounds)[100] < truth + 0.2
