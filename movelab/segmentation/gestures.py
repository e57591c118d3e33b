"""Whole gestures, from rest to rest."""

from movelab.core import Ints
from movelab.segmentation.motion import Motion
from movelab.segmentation.settings import Settings
from movelab.segmentation.spans import joined


def gestures(blocks: Ints, motion: Motion, settings: Settings) -> Ints:
    return joined(blocks, blocks[1:, 0] == blocks[:-1, 1])
