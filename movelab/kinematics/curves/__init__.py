"""Curves: one value over time, computed from a recording and named by a key.

A key is `kind:what`, such as `speed:right_hand` or `angle:left_knee`. A new kind of curve is one
`CurveKind` and one line in `curve_table.py`. The window, the measures and the figures read that.
"""

from movelab.kinematics.curves.curve import Curve, CurveError, CurveName
from movelab.kinematics.curves.curve_table import (
    CURVE_KINDS,
    compute_curve,
    find_curve,
    offered_curves,
    other_side,
    side_of,
)
