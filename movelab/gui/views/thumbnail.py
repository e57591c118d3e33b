"""A small picture of a segment: a stick figure and a trail, always seen from the same side."""

import time
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from movelab.core import Floats
from movelab.gui.state.loaded_recording import Clip
from movelab.gui.views import strokes
from movelab.gui.views.camera import PRESETS, turn
from movelab.gui.views.stick_figure import paint_links

_OBLIQUE = turn(*PRESETS["Oblique"])[:2]
# Steps, and bending the hips and knees, show best from the side.
_SIDEWAYS = turn(yaw=68, pitch=8)[:2]
_PAUSE_SECONDS = 0.3


def playing_frame(clip: Clip, since: float) -> int:
    """Return the frame that a clip shows now, if it has looped since that `time.monotonic`."""
    share = (time.monotonic() - since) % (clip.seconds + _PAUSE_SECONDS) / clip.seconds
    return round(min(share, 1) * (len(clip.positions) - 1))


def paint_clip(
    painter: QPainter,
    box: QRectF,
    clip: Clip,
    colour: str,
    frame: int | None = None,
    others: Sequence[tuple[Clip, str]] = (),
) -> None:
    """Paint one frame of a clip into a box. `others` are clips whose trails are added.

    Without a frame, it paints the pose that is farthest from the first. If the whole body moves,
    the first pose is added faintly.
    """
    flatten = (_SIDEWAYS if clip.whole_body else _OBLIQUE).T
    flat = clip.positions @ flatten
    # The trail of a hand says nothing beside that of a pelvis.
    alike = [(one, ink) for one, ink in others if one.whole_body == clip.whole_body]
    trails = [(one.positions[:, one.trails] @ flatten, ink, 1.4) for one, ink in alike]
    trails.append((flat[:, clip.trails], colour, 2.4))
    shown = [flat[:, np.unique(clip.links)], *(trail for trail, _, _ in trails)]
    everything = np.concatenate([part.reshape(-1, 2) for part in shown])
    low, high = (extreme.reduce(everything, initial=np.nan) for extreme in (np.fmin, np.fmax))
    scale = float(np.min((box.width(), box.height()) / np.maximum(high - low, 0.2)))

    def placed(points: Floats) -> Floats:
        return np.asarray((points - (low + high) / 2) * scale + box.center().toTuple())

    if frame is None:
        frame = int(np.nansum(np.abs(clip.positions - clip.positions[0]), axis=(1, 2)).argmax())
        if clip.whole_body:
            paint_links(painter, placed(flat[0]), clip.links, 0 * clip.sides, 1, opacity=0.35)
    figure = placed(flat[frame])
    bold = clip.whole_body
    paint_links(painter, figure, clip.links, clip.sides, 1.5 if bold else 1, 1 if bold else 0.75)
    for trail, ink, width in trails:
        for path in placed(trail).transpose(1, 0, 2):
            strokes.path(painter, path, strokes.pen(ink, width))
            strokes.dots(painter, path[:1], 2.2, ink, hollow=True)
    strokes.dots(painter, figure[clip.trails], 3.4, colour)
