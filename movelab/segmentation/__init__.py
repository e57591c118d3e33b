"""Cutting a recording into movements and rests, without any labels.

Each method is one module and one line of `METHODS` in `cutter`. Methods work on a `DriverPath`,
and return the movements as `intervals`.
"""

from movelab.segmentation.cutter import METHODS, UNITS, Cutter, segment
from movelab.segmentation.fitting import Fit, fit_settings
from movelab.segmentation.settings import Settings
