"""The work behind the Map page. Nothing here touches Qt.

A segment's key is its id, start and stop. If one of them changes, so does its place on the map.
"""

from typing import NamedTuple

import numpy as np

from movelab.core import Floats, Ints, Progress
from movelab.project import Project


class MapPlaces(NamedTuple):
    """The (segments, 3) keys of some segments, and their (segments, 2) places."""

    keys: Ints = np.empty((0, 3), int)
    places: Floats = np.empty((0, 2))

    def of(self, keys: Ints) -> Floats:
        """Return the places of the segments with these keys, or NaN for those that have none."""
        _, wanted, own = np.intersect1d(keys[:, 0], self.keys[:, 0], True, return_indices=True)
        same = (keys[wanted] == self.keys[own]).all(axis=1)
        places = np.full((len(keys), 2), np.nan)
        places[wanted[same]] = self.places[own[same]]
        return places


def map_input(
    project: Project, track: int, known: Ints, progress: Progress
) -> tuple[MapPlaces, Floats] | None:
    """Return a rough map and the (segments, d) embedding, or None if the keys are `known`."""
    from movelab.learning.tsne import first_layout

    training = project.suggester(track).training(project.study, progress)
    keys = np.column_stack([training.columns.id, training.columns.start, training.columns.stop])
    if not len(keys) or np.array_equal(keys, known):
        return None
    embedding = training.corpus.embedding[: len(keys)]
    # It passes through the window, which stands still while it is copied.
    return MapPlaces(keys, first_layout(embedding)), embedding.astype(np.float16).clip(-6e4, 6e4)


def final_places(embedding: Floats, known: Floats, progress: Progress) -> Floats:
    """Return the (segments, 2) places. Those that are `known`, and not NaN, are kept."""
    from movelab.learning.tsne import layout

    return layout(embedding.astype(np.float32), known=known, progress=progress)
