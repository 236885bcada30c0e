"""Simulated deliveries."""

import numpy as np

from . import Fields, compute_partial_r


def _generate_deliveries(rng: np.random.RandomState) -> Fields:
    fixed_minutes, minutes_per_km = rng.uniform(10, 13), rng.uniform(2.8, 3.6)
    # The first eight are evenly spaced, for dragging.
    km = np.concatenate([np.linspace(1.5, 12, 8), rng.uniform(1, 12, 32)]).round(1)
    minutes = (fixed_minutes + minutes_per_km * km + rng.normal(0, 2.5, 40)).round(1)
    north_km = rng.uniform(6, 18, 25).round(1)
    north = (fixed_minutes + minutes_per_km * north_km + rng.normal(0, 2.5, 25)).round(1)
    totals = [25, north_km.sum(), north.sum(), north_km @ north_km, north_km @ north]
    low, high = minutes.mean() / 1.9, minutes.mean() - 9
    r_low, r_high = (compute_partial_r(minutes - b * km / km.mean(), km) for b in (low, high))
    if not r_low > 0 > r_high:
        return None
    return {
        "km": km,
        "minutes": minutes,
        "promise": round(minutes.mean() - rng.uniform(5, 8)),
        "north_totals": np.array(totals).round(2),
    }


GENERATORS = [_generate_deliveries]
