"""Simulated sensors."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...regression import acf, ols
from . import Fields, draw_ar1_noise, draw_orthogonal_noise


def _generate_sensors(rng: np.random.RandomState) -> Fields:
    standard = (np.linspace(10, 245, 48) + rng.uniform(-2, 2, 48)).round(1)
    u = (standard - standard.mean()) / standard.std()

    def draw_errors(
        draw_noise: Callable[[], ArrayLike], is_heteroscedastic: bool, is_autocorrelated: bool
    ) -> NDArray[np.float64]:
        """Call `draw_noise` until the errors clearly have only the requested violations."""
        while True:
            e = ols(np.column_stack([u, u**2]), draw_noise()).residuals
            trend_t, lag1_acf = ols(u, abs(e)).t[1], acf(e, 1)[1]
            if (trend_t > 5 if is_heteroscedastic else abs(trend_t) < 1) and (
                lag1_acf > 0.6 if is_autocorrelated else abs(lag1_acf) < 0.2
            ):
                return np.asarray(e + rng.uniform(-0.2, 0.2) * (u**2 - 1))

    curved = draw_errors(lambda: rng.normal(0, 2, 48), False, False) - 4.5 * (u**2 - 1)
    heteroscedastic = draw_errors(lambda: rng.normal(0, 0.3 + standard**1.5 / 400), True, False)
    autocorrelated = draw_errors(lambda: 4 * draw_ar1_noise(rng, 0.8, 48), False, True)
    white = draw_errors(lambda: rng.normal(0, 3, 48), False, False)
    sd = float(white.std())
    white += rng.choice([-1, 1]) * rng.uniform(0.55, 0.75) * sd * u
    gains = np.array([[*rng.uniform(0.97, 1.03, 3), 1]]).T
    errors = [curved, heteroscedastic, autocorrelated, white]
    readings = rng.uniform(3, 8, (4, 1)) + gains * standard + errors
    ageing = rng.uniform(0.52, 0.68) * sd * standard / standard.std()
    retest = ols(standard, readings[3]).fitted - ageing + draw_orthogonal_noise(rng, sd, standard)
    return {
        "standard": standard,
        "readings": readings.round(1)[rng.permutation(4)],
        "retest": retest.round(1),
        "street_reading": round(rng.uniform(190, 215), 1),
        "repeats": (5 + standard + 4 * draw_ar1_noise(rng, 0.8, 1000, 48)).round(1),
    }


def _generate_field_check(rng: np.random.RandomState) -> Fields:
    standard = (np.array([*range(10, 55, 5), 150]) * rng.uniform(0.95, 1.05, 10)).round(1)
    reading = (4 + standard + draw_orthogonal_noise(rng, 2, standard)).round(1)
    return {"field_standard": standard, "field_reading": reading}


GENERATORS = [_generate_sensors, _generate_field_check]
