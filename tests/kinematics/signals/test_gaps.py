from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from movelab.core import Recording
from movelab.kinematics import bridged, derivative, fill_gaps, smoothed, trajectory
from movelab.kinematics.signals.gaps import fill_gaps_in_place
from movelab.kinematics.signals.paths import velocity
from tests.kinematics.figure import PAPER, PLUG_IN_GAIT, Figure, channels_of, hidden, only, unnamed

HAND = ["Hand top", "Hand left", "Hand right"]
FOUR = only(PAPER, *HAND) | {"Hand base": ("right hand", 0.03, 0, 0)}


def speed(recording, points):
    return np.linalg.norm(velocity(recording, points), axis=1)


def filled_in(recording):
    return fill_gaps_in_place(replace(recording, positions=recording.positions.copy()))


def error(filled, truth):
    return np.linalg.norm(filled - truth, axis=-1).max()


@pytest.mark.parametrize(("start", "stop"), [(40, 200), (0, 100), (150, 240)])
@pytest.mark.parametrize("mute", [False, True])
def test_a_hidden_marker_is_rebuilt_from_its_cluster(start, stop, mute):
    truth = Figure().record(FOUR)
    truth = unnamed(truth)[0] if mute else truth
    name = truth.point_names[0]
    recording = hidden(truth, [name], start, stop)
    assert error(fill_gaps(recording, [name])[:, 0], truth.positions[:, 0]) < 1e-6
    assert np.array_equal(np.flatnonzero(filled_in(recording)[:, 0]), np.arange(start, stop))


def test_two_mates_carry_a_marker_for_a_while_only():
    truth = Figure().record(only(PAPER, *HAND))
    assert error(fill_gaps(hidden(truth, HAND[:1], 50, 90)), truth.positions) < 0.01
    assert not filled_in(hidden(truth, HAND[:1], 50, 190)).any()


def test_a_short_gap_is_bridged_along_the_curve():
    truth = Figure().record(only(PAPER, "Hand top"))
    straight = np.linspace(truth.positions[53], truth.positions[66], 14)
    curved = fill_gaps(hidden(truth, ["Hand top"], 54, 66))
    assert error(curved, truth.positions) < error(straight, truth.positions[53:67]) / 4


@pytest.mark.parametrize(("start", "stop"), [(60, 120), (0, 3), (237, 240)])
def test_nothing_is_invented_in_a_long_gap_or_beyond_the_ends(start, stop):
    recording = hidden(Figure().record(PAPER), HAND, start, stop)
    lost = np.arange(start, stop)
    assert not filled_in(recording).any()
    assert np.array_equal(np.flatnonzero(np.isnan(speed(recording, HAND))), lost)
    channels = channels_of(recording)
    assert np.array_equal(np.flatnonzero(np.isnan(channels["right_hand_speed"])), lost)
    assert np.isfinite(channels["right_elbow_speed"]).all()


def test_a_resting_hand_is_not_rebuilt_from_the_table():
    layout = np.array([[0, 0, 0.1], [0.2, 0, 0], [0, 0.2, 0], [-0.1, -0.1, 0]])
    positions = layout + np.random.default_rng(0).normal(0, 2e-4, (300, 4, 3))
    recording = hidden(Recording(positions, ["Hand", "a", "b", "c"], 60), ["Hand"], 100, 200)
    assert not filled_in(recording).any()


@pytest.mark.parametrize(("start", "stop"), [(0, 72), (18, 90), (0, 51)])
def test_an_elbow_is_not_rebuilt_from_the_hand(start, stop):
    assert not filled_in(hidden(Figure(90).record(PAPER), ["Elbow"], start, stop)).any()


def test_unmeasured_points_rebuild_nothing():
    recording = hidden(Figure().record(FOUR), ["Hand top"], 40, 200)
    assert not filled_in(replace(recording, unmeasured=frozenset(HAND[1:]))).any()


@pytest.mark.parametrize(("start", "stop"), [(40, 200), (0, 100), (150, 240), (0, 240)])
def test_a_centre_does_not_jump_when_a_point_drops_out(start, stop):
    truth = Figure().record(only(PLUG_IN_GAIT, "RWRA", "RFIN"))
    path = trajectory(hidden(truth, ["RFIN"], start, stop), truth.point_names)
    steps = np.diff(path - truth.positions.mean(axis=1), axis=0)
    assert np.abs(steps).max() < 0.005


def test_a_centre_is_handed_from_one_point_to_another():
    truth = Figure().record(only(PLUG_IN_GAIT, "RWRA", "RFIN"))
    recording = hidden(hidden(truth, ["RFIN"], 0, 100), ["RWRA"], 100, 240)
    assert speed(recording, truth.point_names).max() < 1.2 * speed(truth, ["RFIN"]).max()


@given(st.lists(st.tuples(st.sampled_from(list(PAPER)), st.integers(0, 89), st.integers(1, 90))))
def test_any_gaps_leave_what_was_seen_and_are_filled_near_the_truth(gaps):
    recording = truth = Figure(90).record(PAPER)
    for name, start, size in gaps:
        recording = hidden(recording, [name], start, start + size)
    result = fill_gaps(recording)
    seen, known = (np.isfinite(x).all(axis=2) for x in (recording.positions, result))
    assert np.array_equal(result[seen], truth.positions[seen])
    assert np.array_equal(filled_in(recording), known & ~seen)
    assert np.abs(result - truth.positions)[known].max(initial=0) < 0.05
    assert all(values.shape == (90,) for values in channels_of(recording).values())


def test_a_read_only_map_of_singles_stays_single(tmp_path):
    positions = Figure().record(FOUR).positions.astype(np.float32)
    positions[50:150, 0, 1] = np.inf
    np.save(tmp_path / "take.npy", positions)
    recording = Recording(np.load(tmp_path / "take.npy", mmap_mode="r"), list(FOUR), 60)
    result = fill_gaps(recording)
    assert result.dtype == np.float32
    assert np.isfinite(result).all()
    assert filled_in(recording).sum() == 100


def test_smoothing_keeps_slopes_and_stays_out_of_gaps():
    values = np.stack([np.arange(60.0), np.r_[np.zeros(30), np.nan, np.ones(29)]], axis=1)
    assert np.allclose(smoothed(values, 60, 0.1), values, equal_nan=True)
    slopes = np.where(np.isnan(values), np.nan, [60, 0])
    assert np.allclose(derivative(values, 60), slopes, equal_nan=True)


def test_smoothing_removes_noise():
    assert smoothed(np.random.default_rng(0).normal(size=2000), 240).std() < 0.3


@pytest.mark.parametrize("rate", [30, 240])
def test_speed_is_in_metres_a_second(rate):
    positions = np.arange(50)[:, None, None] / rate * np.array([[0.3, 0.4, 0], [0, 0, 0.2]])
    assert np.allclose(speed(Recording(positions, ["a", "b"], rate), ["a"]), 0.5)


def test_a_marker_that_comes_back_as_another_is_not_bridged():
    positions = np.zeros((40, 1, 3))
    positions[20:] = 1
    assert not filled_in(hidden(Recording(positions, ["a"], 60), ["a"], 18, 22)).any()


@given(st.lists(st.lists(st.booleans(), min_size=3, max_size=3), min_size=1, max_size=12))
def test_straight_bridges_are_those_of_numpy(lost):
    values = np.where(lost, np.nan, np.random.default_rng(0).normal(size=np.shape(lost)))
    rows = np.arange(len(values))
    for column, result in zip(values.T, bridged(values).T, strict=True):
        known = ~np.isnan(column)
        expected = np.interp(rows, rows[known], column[known]) if known.any() else column
        assert np.allclose(result, expected, equal_nan=True)
