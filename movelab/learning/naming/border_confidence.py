"""How likely an automatic segment is to be one whole action.

A part of an action can look very like its class, so a sure name does not make a right suggestion.
The user's own examples show whether the automatic cuts suit the actions.
"""

import numpy as np

from movelab.core import Floats, Ints

# A segment counts as the same action from the first overlap, and as well cut from the second.
_OVERLAPS = (0.5, 0.75)
# Each class's agreement is drawn towards that of all classes, as if by this many examples.
_SHARED_EXAMPLES = 3
# The chance of right borders if no example agrees with the cuts, and if 85% or more do. A few
# misses are forgiven, because a badly cut segment mostly gets an unsure name anyway.
_AGREEMENTS, _CHANCES = (0, 0.85), (0.2, 1)
# The chance halves for a segment this many times longer or shorter than every example.
_ODD_DURATION = 2.5


def best_overlaps(examples: Ints, cuts: Ints) -> Floats:
    """Return (examples,): each one's highest intersection over union with any of the `cuts`.

    Both are (n, 2) starts and stops. The cuts are in order and do not overlap.
    """
    best = np.zeros(len(examples))
    for index, (start, stop) in enumerate(examples.tolist()):
        near = cuts[np.searchsorted(cuts[:, 1], start) : np.searchsorted(cuts[:, 0], stop)]
        shared = np.minimum(near[:, 1], stop) - np.maximum(near[:, 0], start)
        joined = np.maximum(near[:, 1], stop) - np.minimum(near[:, 0], start)
        best[index] = (shared / joined).max(initial=0)
    return best


def border_chances(classes: Ints, seconds: Floats, examples: Ints, overlaps: Floats) -> Floats:
    """Return (segments,): the chance that each segment has the borders of a whole action.

    Args:
        classes: (segments,) the given or suggested class of each, counted from 0.
        seconds: (segments,) durations.
        examples: The indices of the labelled segments.
        overlaps: (examples,) their `best_overlaps` with the automatic cuts, or NaN if unknown.
    """
    count = classes.max() + 1
    checked = ~np.isnan(overlaps)
    credits, owners = np.interp(overlaps[checked], _OVERLAPS, (0, 1)), classes[examples[checked]]
    overall = credits.mean() if len(credits) else 1
    sums = np.bincount(owners, credits, count) + _SHARED_EXAMPLES * overall
    agreement = sums / (np.bincount(owners, minlength=count) + _SHARED_EXAMPLES)

    logs = np.log(seconds)
    shortest, longest = np.full(count, np.inf, logs.dtype), np.full(count, -np.inf, logs.dtype)
    np.minimum.at(shortest, classes[examples], logs[examples])
    np.maximum.at(longest, classes[examples], logs[examples])
    excess = np.maximum(shortest[classes] - logs, logs - longest[classes]).clip(0)
    usual = 1 / (1 + np.square(excess / np.log(_ODD_DURATION, dtype=logs.dtype)) ** 3)
    chances: Floats = np.interp(agreement, _AGREEMENTS, _CHANCES)[classes] * usual
    return chances
