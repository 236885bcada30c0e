"""Feedback from an answer's shape and properties, without access to the solutions."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..answers import UnansweredError, require_numbers

_MUTATION_WARNING = (
    "Careful: your function changes an array that it is given, so calling it will spoil your data. "
    "Write x = x * 2, not x *= 2."
)


def near(a: ArrayLike, b: ArrayLike, within: float = 1e-6) -> bool:
    """Return whether `a` and `b` agree, with `within` as relative and absolute tolerance."""
    return bool(np.allclose(a, b, rtol=within, atol=within))


def expect(
    answer: object, claim: str, holds: Callable[[Any], object], shape: tuple[int, ...] = ()
) -> None:
    """Print whether `claim` is true of `answer`, as judged by `holds(answer)`. Never raises.

    `holds` gets an array of the given shape or, if the answer is a function, one that returns
    an array. Both work on copies, so feedback cannot change the student's data.
    """
    notes: set[str] = set()
    try:
        subject = (
            _wrap_with_copies(answer, notes) if callable(answer) else require_numbers(answer, shape)
        )
        verdict = (
            f"✓ {claim}." if np.all(np.asarray(holds(subject))) else f"✗ Not true yet: {claim}."
        )
    except UnansweredError:
        verdict = f"○ Waiting for your answer: {claim}."
    except Exception as error:
        reason = "an answer that it builds on is missing" if "ellipsis" in str(error) else error
        verdict = f"✗ Cannot check: {claim}.\n  Reason: {reason}."
    print(verdict, *notes, sep="\n  ")


def _wrap_with_copies(function: Callable[..., object], notes: set[str]) -> Callable[..., object]:
    """Wrap `function` to receive deep copies. Add a warning to `notes` if it mutates an array."""

    def call_with_copies(*args: object, **kwargs: object) -> NDArray[np.float64]:
        copied_args, copied_kwargs = copy.deepcopy((args, kwargs))
        result = function(*copied_args, **copied_kwargs)
        pairs = zip([*args, *kwargs.values()], [*copied_args, *copied_kwargs.values()], strict=True)
        if any(
            isinstance(a, np.ndarray) and a.tobytes() != np.asarray(b).tobytes() for a, b in pairs
        ):
            notes.add(_MUTATION_WARNING)
        return require_numbers(result)

    return call_with_copies
