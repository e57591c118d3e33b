"""Cutting a recording into movements and rests."""

from movelab.segmentation.cutter import METHODS, UNITS, Cutter, segment
from movelab.segmentation.fitting import Fit, fit_settings
from movelab.segmentation.settings import Settings

__all__ = ["METHODS", "UNITS", "Cutter", "Fit", "Settings", "fit_settings", "segment"]
