"""Detect sentinel values: numbers such as -9999 that may encode a missing value."""

import re
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..regression.base import Floats

# Digit counts of conventional sentinels. The more digits, the less likely is a measurement.
_DIGIT_COUNTS = {-1: 1, -9: 1, 9.99: 3, 9.999: 4, 32767: 4, -32767: 4, -32768: 4, 65535: 4} | {
    float(text): length
    for length, digit, sign in product(range(2, 13), "789", "+-")
    for text in [f"{sign}{digit * length}e-{decimals}" for decimals in range(length - 1)]
    + [sign + "9" * (length - 1) + digit, "-9." + "9" * (length - 1), "-0." + "9" * length]
}
_KEYWORDS = re.compile(r"(?i)missing|no.?data|fill.?value|not (measured|recorded|available)|\bNA\b")
_NUMBER = r"(?<![\w.])[-−]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?"


def find_sentinels(values: Floats, metadata: list[str]) -> list[float]:
    """Return outlying repdigits, fill values, off-scale codes, and what `metadata` declares."""
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    sentinels = [value for value in _find_declared(low, high, metadata) if value in values]
    # Most columns have no candidate, so return before np.unique sorts them.
    sample, magnitude = np.nan_to_num(values[:: len(values) // 200 + 1]), max(-low, high)
    has_outlier = magnitude >= 1e9 or magnitude > 7777 and magnitude > 3 * np.median(abs(sample))
    is_discrete = high - low > 3 and not (sample % 1).any() and len(set(sample.tolist())) < 15
    if not (sentinels or has_outlier or is_discrete or {low, high} & _DIGIT_COUNTS.keys()):
        return []
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    sentinels += _find_fill_values(distinct) + _find_off_scale_codes(distinct, counts)
    distinct = distinct[~np.isin(distinct, sentinels)]
    is_repdigit = np.isin(distinct, list(_DIGIT_COUNTS))
    others = distinct[~is_repdigit]
    for value in sorted(distinct[is_repdigit].tolist(), key=abs):
        if _is_outlier(value, others, values) if others.size else abs(value) > 900:
            sentinels.append(value)
        elif others.size and not others[0] < value < others[-1]:
            others = np.sort(np.append(others, value))
    return sorted(set(sentinels))


def _find_declared(low: float, high: float, metadata: list[str]) -> set[float]:
    """Return the sentinels that `metadata` declares: "Missing: 0", but not "3 days are missing"."""
    text = "\n".join(filter(_KEYWORDS.search, metadata))
    defined = "\n".join(re.findall(rf"(?m)[:=]\s*{_NUMBER}\W*$|{_NUMBER}\s*=", text))
    mentioned = {value for value in _extract_numbers(text) if value in (low, high) or value < 0}
    # A negative minimum that the metadata mentions is a candidate in any language.
    minimum = {low} & _extract_numbers("\n".join(metadata)) if low < 0 else set()
    return mentioned | minimum | _extract_numbers(defined)


def _find_fill_values(distinct: Floats) -> list[float]:
    """Return up to three values, such as 1e30 or -9.99e9, over 1e6 times as large as the rest."""
    extremes = np.setdiff1d([*distinct[:5], *distinct[-5:]], 0)
    largest = extremes[np.argsort(abs(extremes))][-4:]
    jumps = np.flatnonzero((abs(largest[1:]) > 1e6 * abs(largest[:-1])) & (abs(largest[1:]) >= 1e9))
    return largest[jumps[0] + 1 :].tolist() if jumps.size and len(extremes) > 3 else []


def _find_off_scale_codes(distinct: Floats, counts: NDArray[np.int64]) -> list[float]:
    """Return up to four values far outside a scale of 3 to 11 consecutive integers."""
    runs = np.split(np.arange(len(distinct[:16])), np.flatnonzero(np.diff(distinct[:16]) > 2) + 1)
    run = max(runs, key=lambda indices: counts[indices].sum())
    scale, codes, size = distinct[run], np.delete(distinct, run), counts[run].sum()
    is_short = max(np.ptp(scale), 3) <= len(scale) < 12 and scale[0] in (0, 1, -scale[-1])
    if (distinct % 1).any() or not is_short or size < max(2 * len(scale), 0.75 * counts.sum()):
        return []
    # A rating scale has many values at its maximum, whereas counts have a thin tail.
    is_bounded = counts[run[-1]] > max(size / 20, size / len(scale) / 2 * (scale[0] == 0), 2)
    limit = max(1.7 * scale[-1], 7) if is_bounded else np.inf
    return [code for code in codes.tolist() if len(codes) < 5 and not scale[0] < code < limit]


def _is_outlier(candidate: float, others: Floats, values: Floats) -> bool:
    """Return whether `candidate` is far outside the sorted `others`, relative to their tail."""
    digit_count = _DIGIT_COUNTS[candidate]
    if digit_count > 3 and len(others) > 3:  # Ignore one outlier, which could mask a repdigit.
        others = others[1:] if candidate < np.median(others) else others[:-1]
    nearest = np.clip(candidate, others[0], others[-1])
    if digit_count < 3 and 0 < candidate < nearest or candidate == -1 and len(others) < 4:
        return False
    gap = abs(candidate - nearest)
    if candidate < 0 <= others[0]:  # All other values are non-negative, such as ages.
        is_repeated = gap >= 3 and np.sum(values == candidate) > 4
        if candidate < -9 or (len(others) > 20 if digit_count > 1 else is_repeated):
            return True
    tail_length = max(abs(nearest - np.median(others)), np.ptp(others) / 10)
    tail_factor = {1: 4, 2: 4, 3: 2}.get(digit_count, 1) * (1 + 4 / len(others))
    return bool(gap > max(tail_factor * tail_length, abs(candidate) / 2, abs(nearest) / 2))


def _extract_numbers(text: str) -> set[float]:
    return {float(n.replace(",", ".").replace("−", "-")) for n in re.findall(_NUMBER, text)}
