"""Array types, array helpers, and the error and warning classes of the package."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Booleans = NDArray[np.bool_]
# A list, array, Series, DataFrame or column name. Naming their types would import pandas.
UserData = Any


class FitError(ValueError):
    """Input that cannot be fitted. The message says what is wrong and what to do."""

    def _render_traceback_(self) -> list[str]:
        """Return the traceback lines for IPython: the `__main__` frames, then the message."""
        from traceback import StackSummary, walk_tb

        frames = walk_tb(self.__traceback__)
        user_frames = StackSummary.extract(
            (frame, line) for frame, line in frames if frame.f_globals.get("__name__") == "__main__"
        )
        return [
            *(f"Line {frame.lineno}: {frame.line}" for frame in user_frames),
            "",
            f"FitError: {self}",
        ]


class RowsLeftOutWarning(UserWarning):
    """Some rows had a missing value, so the fit did not use them."""


def are_all_true(mask: Booleans) -> bool:
    """Return `mask.all()`, about four times faster for a small `mask`."""
    return bool(np.count_nonzero(mask) == mask.size)


def freeze_array[Array: NDArray[np.generic]](values: Array) -> Array:
    """Make `values` read-only, so that an in-place operation cannot alter cached results."""
    values.setflags(write=False)
    return values
