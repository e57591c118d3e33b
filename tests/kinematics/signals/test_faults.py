import numpy as np
import pytest

from movelab.core import Recording
from movelab.kinematics.signals.faults import without_faults
from tests.kinematics.figure import PLUG_IN_GAIT, Figure, hidden, only


def wrong_rows(recording, name="RFIN"):
    column = recording.point_names.index(name)
    before, after = (
        r.positions[:, column, 0] for r in (recording, without_faults(recording, [name]))
    )
    return np.flatnonzero(np.isnan(after) & ~np.isnan(before)).tolist()


def swapped(recording, other, start, stop):
    pair = [recording.point_names.index(name) for name in ("RFIN", other)]
    recording.positions[start:stop, pair] = recording.positions[start:stop, pair[::-1]]
    return recording


@pytest.mark.parametrize("other", ["LFIN", "RELB", "RWRA"])
@pytest.mark.parametrize(
    ("start", "stop"), [(100, 101), (100, 110), (70, 200), (0, 50), (500, 600)]
)
def test_a_swap_becomes_a_gap(other, start, stop):
    rows = wrong_rows(swapped(Figure(600).record(PLUG_IN_GAIT), other, start, stop))
    if other == "RWRA" and (start == 0 or stop == 600):
        # The near neighbours do not show which side of the one jump is right.
        assert {start or stop} <= set(rows)
    else:
        assert rows == list(range(start, stop))


def test_a_swap_is_found_without_neighbours_and_behind_gaps():
    hands = swapped(Figure(600).record(only(PLUG_IN_GAIT, "RFIN", "LFIN")), "LFIN", 70, 200)
    assert wrong_rows(hands) == list(range(70, 200))
    body = swapped(Figure(600).record(PLUG_IN_GAIT), "LFIN", 70, 200)
    body = hidden(hidden(body, ["RFIN"], 65, 75), ["RFIN"], 195, 205)
    assert wrong_rows(body) == list(range(75, 195))


@pytest.mark.parametrize("rate", [15, 30, 100, 500])
def test_hard_strokes_noise_and_repeated_frames_are_no_faults(rate):
    seconds = np.arange(10 * rate) / rate
    phase = np.clip(seconds % 2 / 0.2, 0, 1)
    punch = 0.6 * np.where(seconds % 2 < 0.2, phase**2, np.clip(1.2 - seconds % 2, 0, 1))
    path = np.column_stack([punch, np.sin(seconds), 0 * seconds])
    path += np.random.default_rng(0).normal(0, 0.002, path.shape)
    path[3 * rate] = path[3 * rate - 1]
    recording = Recording(path[:, None], ["RFIN"], rate)
    assert without_faults(recording, ["RFIN"]) is recording


def test_a_swap_that_a_program_has_smoothed_is_found():
    take = Figure(600).record(PLUG_IN_GAIT)
    share = np.interp(np.arange(600), [100, 108, 150, 158], [0, 1, 1, 0])[:, None]
    right, left = (take.positions[:, take.point_names.index(name)] for name in ("RFIN", "LFIN"))
    right += share * (left - right)
    assert set(range(102, 157)) <= set(wrong_rows(take)) <= set(range(97, 162))


def test_a_rare_reach_between_two_gaps_is_no_fault():
    take = Figure(121).record(PLUG_IN_GAIT)
    resting = np.repeat(take.positions[:1], 600, axis=0)
    take = Recording(np.vstack([take.positions, resting]), take.point_names, take.rate)
    assert wrong_rows(hidden(hidden(take, ["RFIN"], 20, 25), ["RFIN"], 95, 100)) == []


@pytest.mark.parametrize("names", [("Thigh", "Shank"), ("UpperArm", "Forearm"), ("Shank", "Toe")])
def test_a_joint_that_seldom_bends_is_no_fault(names):
    bend = np.interp(np.arange(600), [100, 160, 220], [0, 2, 0])
    lower = 0.2 * np.column_stack([np.sin(bend), 0 * bend, -np.cos(bend)])
    positions = np.stack([0 * lower + [0, 0, 0.2]] * 2 + [lower] * 2, axis=1)
    positions[:, 1::2, 1] = 0.6
    recording = Recording(positions, [f"{name}{n}" for name in names for n in (1, 2)], 60)
    assert without_faults(recording, recording.point_names) is recording
