"""Finding the body, filling gaps and computing features, on a simulated person."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.timing import Row, peak_mb, report, seconds
from movelab.core import Recording
from movelab.kinematics import (
    driving_points,
    fill_gaps,
    find_body,
    paper_channels,
    pose,
    trajectory,
)

RATE = 60.0
# Each part has a cluster of markers about a place, in metres, and swings by some share.
TRUNK = {"Head": (0, 1.7, 0.1), "Back": (0, 1.35, 0.05), "Pelvis": (0, 1.0, 0.02)}
LIMBS = {
    "Shoulder": (0.18, 1.45, 0.1, 1),
    "Elbow": (0.24, 1.15, 0.5, 2),
    "Wrist": (0.26, 0.9, 0.9, 2),
    "Hand": (0.27, 0.82, 1.0, 4),
    "Thigh": (0.12, 0.7, 0.2, 4),
    "Knee": (0.11, 0.5, 0.3, 2),
    "Foot": (0.11, 0.06, 0.3, 4),
}


def person(frames: int, seed: int = 0, gaps_a_minute: float = 0.0) -> Recording:
    """50 markers in single precision. Each drops out so often, for 20 ms to 2 s."""
    rng = np.random.default_rng(seed)
    parts = {name: (*values, 4) for name, values in TRUNK.items()}
    for side, sign in (("L", -1), ("R", 1)):
        parts |= {side + name: (sign * x, *rest) for name, (x, *rest) in LIMBS.items()}
    time = np.arange(frames)[:, None] / RATE
    names, tracks = [], []
    for part, (x, height, swing, markers) in parts.items():
        waves = np.sin(time * rng.uniform(1, 4, 4) + rng.uniform(0, 6, 4))
        centre = np.array([x, 0, height]) + 0.2 * swing * waves[:, :3]
        cos, sin = np.cos(swing * waves[:, 3]), np.sin(swing * waves[:, 3])
        for number, (a, b, c) in enumerate(rng.uniform(-0.05, 0.05, (markers, 3))):
            offset = np.stack([np.full(frames, a), b * cos - c * sin, b * sin + c * cos], axis=1)
            track = (centre + offset + rng.normal(0, 3e-4, (frames, 3))).astype(np.float32)
            for start in rng.integers(frames, size=int(gaps_a_minute * frames / RATE / 60)):
                track[start : start + int(RATE * 0.02 * 100 ** rng.random())] = np.nan
            names.append(f"{part}_{number + 1}")
            tracks.append(track)
    return Recording(np.stack(tracks, axis=1), names, RATE)


def features(recordings: list[Recording]) -> None:
    """Compute the paper's features of each recording."""
    for recording in recordings:
        paper_channels(pose(recording, find_body(recording)))


def hand_path(recording: Recording) -> None:
    """Find the working hand, and compute its path."""
    trajectory(recording, driving_points(recording, find_body(recording))[0])


def splines(recording: Recording) -> None:
    """The usual way to fill gaps: a cubic spline through each marker, whatever the gap."""
    from scipy.interpolate import CubicSpline

    positions = recording.positions.copy()
    for track in positions.swapaxes(0, 1):
        missing = np.isnan(track[:, 0])
        curve = CubicSpline(np.flatnonzero(~missing), track[~missing])
        track[missing] = curve(np.flatnonzero(missing))


def measure() -> Iterator[Row]:
    """Yield the times of finding the body, filling gaps and computing features."""
    examples = [person(100, seed) for seed in range(100)]
    features(examples[:1])
    for count in (300, 3000):
        work = partial(features, examples * (count // len(examples)))
        size = f"{count:,} recordings of 100 frames, 50 markers"
        yield Row("Find the body and its features", "Python", size, seconds(work))
    mute = [Recording(t.positions, [f"M{i}" for i in range(50)], RATE) for t in examples]
    size = "100 recordings of 100 frames, 50 markers"
    yield Row("The same, with unnamed markers", "Python", size, seconds(partial(features, mute)))
    for minutes in (6, 60):
        recording = person(int(minutes * 60 * RATE), gaps_a_minute=5)
        size = f"{minutes} min at 60 Hz, 50 markers, 5 gaps a minute in each"
        for feature, work in (
            ("Find the body and the hand's path", partial(hand_path, recording)),
            ("Features of a whole recording", partial(features, [recording])),
        ):
            yield Row(feature, "Python", size, seconds(work, 3), peak_mb(work))
        fill = partial(fill_gaps, recording)
        yield Row(
            "Fill all gaps",
            "Python",
            size,
            seconds(fill, 3),
            peak_mb(fill),
            "SciPy CubicSpline",
            seconds(partial(splines, recording), 3),
            "The spline uses no clusters, and also bridges long gaps",
        )


if __name__ == "__main__":
    report(measure())
