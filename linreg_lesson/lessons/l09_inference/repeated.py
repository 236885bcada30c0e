"""The base class of the explorables that repeat one study many times."""

from collections.abc import Sequence
from functools import partial

import ipywidgets
import numpy as np

from linreg_lesson.scene import Array, Limits, Mark, Panel, line
from linreg_lesson.widgets.base import Explorable

from ..l07_diagnostics.faults import compute_true_mean

MAX_SAMPLES = 10_000
XLIM, YLIM = (0.0, 10.0), (-3.0, 13.0)


def simulate_standard_noise(count: int, n: int) -> Array:
    """Return `count` rows of `n` standard normals. A larger `count` only appends rows."""
    return np.random.RandomState(48).normal(size=(count, n))


def validate_sample_size(n: int) -> None:
    if not isinstance(n, int | np.integer) or not 3 <= n <= 500:
        raise ValueError(f"n must be a whole number from 3 to 500, not {n!r}.")


class RepeatedSamples(Explorable):
    """An explorable whose state is `count` simulated samples of `n` points each."""

    def __init__(self, n: int, count: int, sample_sizes: Sequence[int]) -> None:
        validate_sample_size(n)
        if not isinstance(count, int | np.integer) or not 1 <= count <= MAX_SAMPLES:
            raise ValueError(f"count must be a whole number from 1 to {MAX_SAMPLES:,}.")
        self.n, self.count, self._sample_sizes = n, count, sorted({n, *sample_sizes})

    def add_samples(self, count: int) -> None:
        if self.count == MAX_SAMPLES:
            raise ValueError(f"{MAX_SAMPLES:,} samples is the limit. Press Reset to start again.")
        self.count = min(MAX_SAMPLES, self.count + count)

    def controls(self) -> list[ipywidgets.Widget]:
        return [
            self.steps("n", "n", self._sample_sizes),
            self.button("New sample", partial(self.add_samples, 1)),
            self.button("1,000 more", partial(self.add_samples, 1000)),
        ]


def make_true_line(xlim: Limits = XLIM) -> Mark:
    return line(xlim, compute_true_mean(np.array(xlim)), "truth", label="truth")


def make_sample_panel(marks: list[Mark], title: str, share: float) -> Panel:
    return Panel(marks, XLIM, YLIM, title=title, xlabel="x", ylabel="y", height=340, share=share)
