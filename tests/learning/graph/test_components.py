"""Our principal axes are scikit-learn's."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

from movelab.learning.graph.components import principal_axes


@pytest.mark.parametrize("shape", [(200, 12), (9, 30)])
def test_the_axes_and_their_variance_are_those_of_scikit_learn(shape):
    points = np.random.default_rng(0).normal(size=shape) * np.arange(1, shape[1] + 1) + 5
    axes, variance = principal_axes(points, 4)
    theirs = PCA(4).fit(points)
    assert np.allclose(axes.T, theirs.components_, atol=1e-5)
    assert variance == pytest.approx(theirs.explained_variance_.sum())
