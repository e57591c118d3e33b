"""Principal components. Importing scikit-learn would take longer than most first suggestions."""

import numpy as np

from movelab.core import Floats


def principal_axes(points: Floats, count: int) -> tuple[Floats, float]:
    """Return the (d, count) main axes of (n, d) points, and the variance along them in all.

    Few points have fewer than `count` axes. The other columns are then 0.
    """
    axes = np.zeros((points.shape[1], count), np.float32)
    if not np.ptp(points, axis=0).any():
        return axes, 0.0
    centred, kept = points - points.mean(axis=0), min(count, *points.shape)
    variances, vectors = np.linalg.eigh(centred.T @ centred / (len(points) - 1))
    main = vectors[:, ::-1][:, :kept]
    # The solver chooses the signs. With the largest entry positive, all machines agree.
    axes[:, :kept] = main * np.sign(main[np.abs(main).argmax(axis=0), np.arange(kept)])
    return axes, float(variances[-kept:].clip(0).sum())
