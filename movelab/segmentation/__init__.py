"""Cutting a recording into movements and rests."""

from movelab.segmentation.cutter import METHODS, UNITS, Cutter, segment
from movelab.segmentation.settings import Settings

__all__ = ["METHODS", "UNITS", "Cutter", "Settings", "segment"]
