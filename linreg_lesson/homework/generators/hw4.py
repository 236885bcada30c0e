"""Simulated streets, and one simulated home."""

import numpy as np

from . import Fields, compute_partial_r, draw_ar1_noise, to_partial_r


def _generate_streets(rng: np.random.RandomState) -> Fields:
    homes = np.exp(rng.uniform(0.5, 5, 60)).round()
    homes[:2] = 2, 140
    area = rng.uniform(60, 180, 60).round(1)
    insulation = (3 + 0.12 * area + rng.normal(0, 2.5, 60)).round(1)
    altitude = rng.uniform(20, 320, 60).round()
    frost = (30 + 0.1 * altitude + rng.normal(0, 0.5, 60)).round(1)
    mean = 2 - rng.uniform(0.25, 0.35) * insulation + 0.1 * area + 0.004 * altitude + 0.04 * frost
    gas = (mean + rng.normal(0, 3, 60) / np.sqrt(homes)).round(2)
    predictors = np.column_stack([insulation, area, altitude, frost])
    r = compute_partial_r(gas, *predictors.T, precision=np.diag(homes))
    margin = 0.15 * insulation
    r_minus = compute_partial_r(gas - margin, insulation)[0]
    r_plus = compute_partial_r(gas + margin, insulation, area)[0]
    is_in_bounds = r[0] < to_partial_r(-4, 55) and max(abs(r[2:])) < to_partial_r(1.5, 55)
    if not (r_minus > 0 > r_plus and is_in_bounds):
        return None
    names = ("insulation", "area", "altitude", "frost", "gas", "homes")
    return dict(zip(names, (*predictors.T, gas, homes), strict=True))


def _generate_pilot(rng: np.random.RandomState) -> Fields:
    area, homes = np.linspace(70, 175, 8), np.array([2.0, 60, 35, 50, 40, 55, 30, 120])
    gas = (2 + 0.07 * area + rng.normal(0, 2, 8) / np.sqrt(homes)).round(2)
    return {"pilot_area": area, "pilot_gas": gas, "pilot_homes": homes}


def _generate_single_home(rng: np.random.RandomState) -> Fields:
    cold = (10 + 3 * draw_ar1_noise(rng, 0.6, 90)).round(1)
    thermostat = np.repeat([0.0, 1.0], 45)
    effect = rng.uniform(2, 4) * thermostat
    use = (12 + 4 * cold - effect + 5 * draw_ar1_noise(rng, 0.8, 90)).round(1)
    banded = np.diag([1, *[1.64] * 88, 1]) - 0.8 * (np.eye(90, k=1) + np.eye(90, k=-1))
    r = compute_partial_r(use, thermostat, cold)[0]
    r_band = compute_partial_r(use, thermostat, cold, precision=banded)[0]
    if not (r < to_partial_r(-3, 87) and to_partial_r(-1.7, 87) < r_band < to_partial_r(-0.5, 87)):
        return None
    return {"thermostat": thermostat, "cold": cold, "use": use}


GENERATORS = [_generate_streets, _generate_pilot, _generate_single_home]
