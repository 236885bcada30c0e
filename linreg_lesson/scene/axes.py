"""Axis ranges and ticks."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..notation import number

Ticks = tuple[tuple[float, str], ...]


def limits(*values: ArrayLike, pad: float = 0.08) -> tuple[float, float]:
    """Return a range that contains all finite `values`, with a margin of `pad` times their span."""
    combined = np.concatenate([np.asarray(part, dtype=float).ravel() for part in values])
    finite = combined[np.isfinite(combined)]
    if not finite.size:
        return 0.0, 1.0
    low, high = float(finite.min()), float(finite.max())
    margin = pad * (high - low) if high > low else abs(low) / 10 or 1.0
    return low - margin, high + margin


@lru_cache(maxsize=256)
def compute_ticks(low: float, high: float, max_count: int) -> Ticks:
    """Return up to about `max_count` ticks, spaced by 1, 2 or 5 times a power of 10."""
    min_step = (high - low) / max_count
    power = 10.0 ** math.floor(math.log10(min_step))
    step = next(
        multiple * power for multiple in (1, 2, 5, 10) if multiple * power >= min_step * 0.999
    )
    values = [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]
    if len(values) < 2:
        return compute_ticks(low, high, max_count + 1)
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    largest = max(abs(low), abs(high))
    if decimals > 6 or largest >= 1e10:
        digits = math.ceil(math.log10(largest / step)) + 1
        return tuple((value, f"{value:.{digits}g}".replace("-", "−")) for value in values)
    # Four-digit values are often years, so they get no thousands separator.
    separator = "," if largest >= 10_000 else ""
    return tuple((value, number(value, decimals).replace(",", separator)) for value in values)
