"""Galton's heights, and simulated streams and sediment."""

import numpy as np

from . import Fields, compute_partial_r, draw_ar1_noise, draw_orthogonal_noise


def _generate_families(rng: np.random.RandomState) -> Fields:
    from ...datasets import galton

    sons = galton()
    order = rng.permutation(len(sons))
    # One son from each family, since brothers are not independent.
    _, first_indices = np.unique(sons["family"].to_numpy()[order], return_index=True)
    rows = order[np.sort(first_indices)[:150]]
    father, son = sons["father"].to_numpy(float)[rows], sons["son"].to_numpy(float)[rows]
    recalled = (father + draw_orthogonal_noise(rng, 2, father, son)).round(1)
    r_low, r_high = (compute_partial_r(son - b * father, father) for b in (0.3, 0.6))
    if not r_low > 0 > r_high:
        return None
    return {"father": father, "son": son, "recalled": recalled}


def _generate_streams(rng: np.random.RandomState) -> Fields:
    before = rng.normal(rng.uniform(9, 11), 1.9, 100).round(2)
    warned = before > np.sort(before)[-16]
    noise = draw_orthogonal_noise(rng, 1.5, before, warned, before * warned)
    noise += rng.uniform(-0.2, 0.2) * warned
    after = ((before + before.mean()) / 2 + noise).round(2)
    if warned.sum() != 15 or np.compress(warned, after - before).sum() / 15 > -1.01:
        return None
    return {"before": before, "after": after, "warned": warned}


def _generate_sediment(rng: np.random.RandomState) -> Fields:
    daily = np.exp(rng.uniform(2, 2.6) + 0.8 * draw_ar1_noise(rng, 0.8, 365)).round(2)
    flow = daily[3::14]
    noise = draw_orthogonal_noise(rng, rng.uniform(0.55, 0.7), np.log(flow))
    sediment = (rng.uniform(2, 4) * flow ** rng.uniform(1, 1.2) * np.exp(noise)).round(1)
    if np.sort(daily)[-25] > flow.max() or np.average(daily <= flow.max(), weights=daily**2) > 0.68:
        return None
    return {"daily_flow": daily, "flow": flow, "sediment": sediment}


GENERATORS = [_generate_families, _generate_streams, _generate_sediment]
