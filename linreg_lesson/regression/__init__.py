"""Least-squares estimation and inference on NumPy arrays.

To read the code, start with `least_squares.py` (the estimator), then `estimates.py` and `fit.py`
(the lessons' formulas, under the lessons' names).
"""

from .base import FitError, RowsLeftOutWarning
from .comparison import FTest, f_test
from .diagnostics import acf, qq_positions
from .fit import Fit, gls, ols
from .many import Fits, ols_many

__all__ = [
    "FTest",
    "Fit",
    "FitError",
    "Fits",
    "RowsLeftOutWarning",
    "acf",
    "f_test",
    "gls",
    "ols",
    "ols_many",
    "qq_positions",
]
