from itertools import product

import numpy as np
import pytest

from movelab.kinematics.vectors import cross


@pytest.mark.parametrize("shapes", list(product([(3,), (1, 3), (4, 3), (2, 1, 3)], repeat=2)))
def test_cross_products_are_those_of_numpy(shapes):
    a, b = map(np.random.default_rng(0).random, shapes)
    np.testing.assert_allclose(cross(a, b), np.cross(a, b), strict=True)
