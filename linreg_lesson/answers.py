"""Converts and compares a student's answers, for lesson exercises and homework."""

import numpy as np
from numpy.typing import NDArray


class UnansweredError(ValueError):
    """The answer is still the `...` placeholder."""


def is_blank(answer: object) -> bool:
    if isinstance(answer, tuple | list):
        return any(part is ... for part in answer)
    return answer is ... or answer is None


def to_float_array(answer: object) -> NDArray[np.float64] | None:
    """Return `answer` as a float array, or None if it is not numeric."""
    try:
        array = np.asarray(answer)
        return array.astype(float) if array.dtype.kind in "biufO" and not is_blank(answer) else None
    except Exception:  # converting an arbitrary object can raise any exception
        return None


def require_numbers(answer: object, shape: tuple[int, ...] | None = None) -> NDArray[np.float64]:
    """Return `answer` as a finite array of `shape`, or raise a ValueError worded for students."""
    if is_blank(answer):
        raise UnansweredError("it has no value yet")
    values = to_float_array(answer)
    if values is None:
        raise ValueError(f"it should hold numbers, not a {type(answer).__name__}")
    if shape == () and values.size == 1:
        values = values.reshape(())
    if shape is not None and values.shape != shape:
        expected_text = f"have shape {shape}" if shape else "be one number"
        actual_text = f"has shape {values.shape}" if values.shape else "is one number"
        raise ValueError(f"it should {expected_text}, but yours {actual_text}")
    if not np.isfinite(values).all():
        raise ValueError("it holds NaN or infinity")
    return values


def is_close(answer: object, expected: object, rtol: float, atol: float | None = None) -> bool:
    """Compare numbers as `np.allclose` does, and strings ignoring case and outer whitespace."""
    if isinstance(expected, str):
        return isinstance(answer, str) and answer.strip().casefold() == expected.strip().casefold()
    actual, target = to_float_array(answer), to_float_array(expected)
    if actual is None or target is None:
        return False
    if actual.shape != target.shape and not actual.size == target.size == 1:
        return False
    if atol is None:  # `rtol` alone would reject round-off error where `expected` is zero.
        atol = 1e-9 * max(1.0, np.abs(target[np.isfinite(target)]).max(initial=0))
    return bool(np.allclose(actual, target, rtol=rtol, atol=atol, equal_nan=True))


def is_rounded_from(answer: object, expected: object) -> bool:
    """Return whether each value is within 5% of `expected` and is a rounding of it."""
    values, targets = to_float_array(answer), to_float_array(expected)
    if values is None or targets is None or not is_close(values, targets, 0.05):
        return False
    pairs = zip(values.ravel().tolist(), targets.ravel().tolist(), strict=True)
    return all(
        any(is_close(actual, float(f"{target:.{digits}g}"), 1e-9, 0) for digits in range(1, 12))
        for actual, target in pairs
    )
