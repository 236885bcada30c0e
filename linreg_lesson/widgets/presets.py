"""Small synthetic data sets, with x and y between 0 and 10."""

import numpy as np

from ..scene import Array

_X = np.array([1.0, 1.8, 2.7, 3.4, 4.3, 5.1, 5.9, 6.8, 7.7, 8.9])
_NOISE = np.array([0.7, -0.9, 1.1, -0.5, -1.3, 1.2, 0.5, -1.1, 1.0, -0.6])

PRESETS: dict[str, tuple[Array, Array]] = {
    "A trend": (_X, 2 + 0.6 * _X + _NOISE),
    "No trend": (_X, 5 + 1.6 * _NOISE),
    "A curve": (_X, 1.8 + 0.38 * (_X - 5) ** 2 + 0.3 * _NOISE),
    "One stray point": (_X, np.where(_X == 4.3, 9.2, 2 + 0.6 * _X + 0.3 * _NOISE)),
    "One far point": (np.append(0.6 + 0.35 * _X[:-1], 9.2), np.append(3 + _NOISE[:-1], 8.5)),
    "Three points": (np.array([2.0, 5.0, 8.0]), np.array([2.5, 6.5, 6.0])),
}
