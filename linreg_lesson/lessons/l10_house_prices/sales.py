"""The Ames columns and bootstrap resamples that the exercises use."""

import numpy as np
from numpy.typing import NDArray

from linreg_lesson.datasets import ames
from linreg_lesson.scene import Array


def load_area_and_price() -> tuple[Array, Array]:
    area, price = ames()[["area", "price"]].to_numpy().T
    return area, price


def sample_bootstrap_rows(row_count: int) -> NDArray[np.intp]:
    """Return the row indices of lesson 10's 1,000 resamples, with shape (1000, `row_count`)."""
    return np.random.RandomState(0).randint(row_count, size=(1000, row_count))
