"""Which of the lab's axes points up."""

import numpy as np

from movelab.kinematics.roles import Roles
from movelab.kinematics.sampling import Sample
from movelab.kinematics.vectors import mean_of_known, unit

_AXES = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [-1, 0, 0], [0, -1, 0], [0, 0, -1]], float)
_HABIT = np.array([0, 0.1, 0.3, 0, 0, 0])


def find_up(sample: Sample, roles: Roles, stated: int | None) -> tuple[float, float, float]:
    levels = [
        ("head",),
        ("back", "left_shoulder", "right_shoulder"),
        ("pelvis", "left_hip", "right_hip"),
        ("left_knee", "right_knee"),
        ("left_foot", "right_foot"),
    ]
    found = [p for level in levels if (p := [n for r in level for n in roles.get(r, ())])]
    score = _HABIT.copy()
    if len(found) > 1:
        cosines = np.nan_to_num(unit(sample.centre(found[0]) - sample.centre(found[-1])) @ _AXES.T)
        score += (mean_of_known(cosines) + cosines.max(axis=0)) / 2
    x, y, z = _AXES[score.argmax()].tolist()
    return x, y, z
