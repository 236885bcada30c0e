"""A simulated survey of fields, and a simulated trial."""

import numpy as np

from . import Fields, draw_orthogonal_noise


def _generate_survey(rng: np.random.RandomState) -> Fields:
    soil = rng.permutation(np.repeat([0, 1, 2], rng.randint([40, 25, 60], [50, 35, 75])))
    indicators = np.eye(3)[soil]
    z = draw_orthogonal_noise(rng, 1, *indicators.T[1:]).clip(-2.2, 2.2)
    deviations = z * np.array([20, 28, 16])[soil]
    fertiliser = (rng.uniform([95, 125, 70], [105, 135, 78])[soil] + deviations).round()
    columns = [*indicators.T[1:], *(indicators.T * fertiliser)]
    rain = (500 + draw_orthogonal_noise(rng, 60, *columns)).round()
    growth = draw_orthogonal_noise(rng, 0.25, *columns, rain)
    leaf = (2.5 + 0.01 * fertiliser + growth).round(2)
    intercept = rng.uniform([5200, 3300, 6700], [5600, 3700, 7100])[soil]
    slope = rng.uniform([12, 6.5, 21], [15, 8.5, 25])[soil]
    noise = (
        4 * (rain - 500) + 600 * growth + draw_orthogonal_noise(rng, 200, *columns, rain, growth)
    )
    harvest = (intercept + slope * (fertiliser - 100) + noise).round(-1)
    points_noise = draw_orthogonal_noise(rng, 4, *columns, harvest)
    points = (0.4 * fertiliser + harvest / 50 + points_noise).round()
    names = ("soil", "fertiliser", "rain", "leaf", "points", "harvest")
    return dict(zip(names, (soil + 1, fertiliser, rain, leaf, points, harvest), strict=True))


def _generate_trial(rng: np.random.RandomState) -> Fields:
    extra = rng.permutation(np.repeat([0, 1], 20))
    before = (6300 + draw_orthogonal_noise(rng, 600, extra) + rng.uniform(60, 140) * extra).round(
        -1
    )
    noise = draw_orthogonal_noise(rng, rng.uniform(220, 300), extra, before)
    after = (1300 + 0.8 * before + rng.uniform(420, 500) * extra + noise).round(-1)
    return {"trial_extra": extra, "trial_before": before, "trial_harvest": after}


GENERATORS = [_generate_survey, _generate_trial]
