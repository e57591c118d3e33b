"""Projecting 3D points with NumPy, since OpenGL fails on many remote desktops."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from movelab.core import Floats

# Yaw and pitch in degrees. At yaw 0 the camera faces the person.
PRESETS = {"Oblique": (38, 16), "Front": (0, 0), "Side": (90, 0), "Top": (0, 89.9)}
_DISTANCE_IN_RADII = 6


@lru_cache(maxsize=4)
def turn(yaw: float, pitch: float) -> Floats:
    """Return (3, 3) whose rows point right, down, and away from a viewer at these degrees."""
    yaw, pitch = math.radians(yaw), math.radians(pitch)
    level = np.array([math.sin(yaw), math.cos(yaw), 0.0])
    toward = level * math.cos(pitch) + [0, 0, math.sin(pitch)]
    right = np.array([-level[1], level[0], 0.0])
    return np.array([right, np.cross(right, toward), -toward])


@dataclass
class Camera:
    """Orbits a target, on axes right, forward and up. `shift` pans, in pixels."""

    yaw: float = PRESETS["Oblique"][0]
    pitch: float = PRESETS["Oblique"][1]
    zoom: float = 1.0
    shift: tuple[float, float] = (0.0, 0.0)

    def project(self, points: Floats, radius: float, width: float, height: float) -> Floats:
        """Return (..., 3): x and y in pixels, and nearness, which is 1 at the target.

        `points` is (..., 3) in metres from the target. A ball of `radius` fills the view.
        """
        seen = points @ turn(self.yaw, self.pitch).T
        depth = 1 + seen[..., 2:] / (_DISTANCE_IN_RADII * radius)
        nearness = 1 / np.where(depth > 0.1, depth, np.nan)
        scale = 0.45 * self.zoom * min(width, height) / radius
        middle = np.add(self.shift, (width / 2, height / 2))
        return np.concatenate([seen[..., :2] * nearness * scale + middle, nearness], axis=-1)
