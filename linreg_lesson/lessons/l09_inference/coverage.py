"""Confidence intervals from repeated samples, and the fraction that contain the true slope."""

from dataclasses import dataclass
from functools import lru_cache

import ipywidgets
import numpy as np

from linreg_lesson.panels import make_histogram, make_overflow_marks
from linreg_lesson.regression import ols_many
from linreg_lesson.scene import (
    Array,
    Mark,
    Panel,
    Scene,
    handle,
    line,
    number,
    percent,
    points,
    segments,
    vline,
)

from ..l07_diagnostics.faults import FAULTS, NO_FAULT, SLOPE, simulate_faulty_sample
from .repeated import (
    XLIM,
    RepeatedSamples,
    make_sample_panel,
    make_true_line,
    simulate_standard_noise,
)
from .student_t import compute_critical_value, compute_density, compute_upper_tail

VISIBLE_INTERVALS, SLOPE_LIMITS, MAX_T = 40, (SLOPE - 0.6, SLOPE + 0.6), 6.0


@dataclass(frozen=True)
class Studies:
    x: Array
    last_y: Array
    last_intercept: float
    slopes: Array
    stderr: Array
    t: Array  # (slopes − SLOPE) / stderr


@lru_cache(maxsize=8)
def _simulate_studies(fault: str, count: int, n: int) -> Studies:
    x, ys = simulate_faulty_sample(fault, simulate_standard_noise(count, n))
    fits = ols_many(x, ys)
    stderr = fits.stderr[:, 1]
    t = (fits.slope - SLOPE) / stderr
    return Studies(x, ys[-1].copy(), fits.intercept[-1], fits.slope, stderr, t)


class Coverage(RepeatedSamples):
    """Each sample gives an interval for the slope. Drag t* to change the confidence level.

    n: points in a sample.  count: samples drawn at the start.
    fault: what is wrong with the data, such as "A fan". Giving one adds a menu of them all.
    """

    def __init__(self, *, n: int = 30, count: int = 25, fault: str | None = None) -> None:
        super().__init__(n, count, (5, 10, 30, 98, 300))
        self._has_menu, self.fault = fault is not None, fault or NO_FAULT
        self.level, self.show_truth = 0.95, True
        self.scene()  # raises ValueError for an unknown `fault`

    @property
    def studies(self) -> Studies:
        return _simulate_studies(self.fault, self.count, self.n)

    @property
    def t_star(self) -> float:
        return compute_critical_value((1 - self.level) / 2, self.n - 2)

    @property
    def covered_count(self) -> int:
        return int(np.sum(abs(self.studies.t) <= self.t_star))

    def move_cutoff(self, index: int, x: float, y: float) -> None:
        self.level = float(np.clip(1 - 2 * compute_upper_tail(abs(x), self.n - 2), 0.1, 0.999))

    def controls(self) -> list[ipywidgets.Widget]:
        first_control = (
            self.choice("fault", "Fault", FAULTS)
            if self._has_menu
            else self.toggle("show_truth", "Show the truth")
        )
        return [first_control, *super().controls(), self.reset_button("count", "level")]

    def scene(self) -> Scene:
        studies, cutoff, covered_count = self.studies, self.t_star, self.covered_count
        fitted = studies.last_intercept + studies.slopes[-1] * np.array(XLIM)
        marks = [points(studies.x, studies.last_y, size=3), line(XLIM, fitted, label="fit")]
        sample = make_sample_panel(
            marks + [make_true_line()] * self.show_truth, "The newest sample", 0.9
        )
        coverage_text = (
            f"{covered_count:,} of {self.count:,} ({percent(covered_count / self.count, 1)})"
        )
        readouts = {
            "t*": number(cutoff, 2),
            "Confidence level": percent(self.level, 1),
            "Contain the true slope": coverage_text if self.show_truth else "no way to tell",
        }
        return Scene(
            [[sample, self._make_interval_panel(cutoff), self._make_t_panel(cutoff)]], readouts
        )

    def _make_interval_panel(self, cutoff: float) -> Panel:
        slopes, margin = (
            self.studies.slopes[-VISIBLE_INTERVALS:],
            cutoff * self.studies.stderr[-VISIBLE_INTERVALS:],
        )
        low, high, row = slopes - margin, slopes + margin, np.arange(len(slopes))
        missed = (abs(self.studies.t[-VISIBLE_INTERVALS:]) > cutoff) & self.show_truth
        marks = [
            segments(
                low[~missed], row[~missed], high[~missed], row[~missed], "fit", width=2, alpha=0.65
            ),
            points(slopes[~missed], row[~missed], "fit", size=2.5, label="estimate"),
        ]
        if self.show_truth:
            marks += [
                segments(low[missed], row[missed], high[missed], row[missed], "ink", width=2.5),
                points(slopes[missed], row[missed], "ink", shape="cross", size=4, label="a miss"),
                vline(SLOPE, "truth", width=2.5),
            ]
        title = "Intervals, newest on top"
        return Panel(
            marks, SLOPE_LIMITS, (-1, VISIBLE_INTERVALS), title=title, xlabel="slope", yticks={}
        )

    def _make_t_panel(self, cutoff: float) -> Panel:
        t, xlim = np.linspace(-MAX_T, MAX_T, 121), (-MAX_T, MAX_T)
        density = compute_density(t, self.n - 2)
        marks: list[Mark] = []
        if self.show_truth:
            bins = 16 if self.count < 300 else 48
            marks.append(make_histogram(self.studies.t, xlim, "fit", bins, alpha=0.5, label="seen"))
        y_max = 1.1 * max([0.45, *(float(mark.y.max()) for mark in marks)])
        marks += (
            make_overflow_marks(self.studies.t, xlim, 0.3 * y_max, "fit") if self.show_truth else []
        )
        cutoffs = np.array([1, -1]) * cutoff
        marks += [
            line(t, density, "ink", width=2, label="t curve"),
            vline(cutoffs, "guess", width=2),
            handle(cutoffs, 0.75 * y_max, self.move_cutoff, along="x"),
        ]
        title, xlabel = "Misses lie beyond ±t*", "T = (slope − truth) / SE"
        return Panel(marks, xlim, (0, y_max), title=title, xlabel=xlabel, yticks={}, share=1.1)


coverage = Coverage
