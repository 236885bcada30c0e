"""The figures of lesson 09."""

import numpy as np

from linreg_lesson.figures import FigureOrAxes, show
from linreg_lesson.regression import Fit
from linreg_lesson.regression.many import Fits
from linreg_lesson.scene import Panel, band, limits, line, number, points, segments, text, vline

from .alternatives import POSITIVE, TWO_SIDED, compute_critical_values, make_tail_grids
from .student_t import compute_density


def p_value_tails(fit: Fit) -> FigureOrAxes:
    """Plot the t density under a true slope of 0, shaded beyond the t statistic of `fit`."""
    observed_t = abs(float(fit.t[-1]))
    max_t = max(4.5, observed_t + 1)
    t, tail = np.linspace(-max_t, max_t, 301), np.linspace(observed_t, max_t, 80)
    tail_density = compute_density(tail, fit.df)
    label = f"both tails together: p = {number(fit.p[-1], 3)}"
    marks = [
        band(tail, 0, tail_density, alpha=0.55, label=label),
        band(-tail, 0, tail_density, alpha=0.55),
        line(t, compute_density(t, fit.df), "ink", label=f"t curve, {fit.df} degrees of freedom"),
        segments(fit.t[-1], 0, fit.t[-1], 0.2, "fit", width=2.5),
        text(
            fit.t[-1],
            0.2,
            f"our t = {number(fit.t[-1], 2)}",
            "fit",
            "ne" if fit.t[-1] > 0 else "nw",
        ),
    ]
    title, xlabel = "If the true slope were 0, how unusual would our t be?", "t = slope / SE"
    return show(
        [Panel(marks, (-max_t, max_t), (0, 0.42), title=title, xlabel=xlabel, ylabel="density")]
    )


def study_intervals(fits: Fits, xlabel: str = "slope") -> FigureOrAxes:
    """Plot the slope's 95% interval and p-value for each study in `fits`."""
    (low, high), row = fits.conf_int()[:, 1].T, -np.arange(len(fits), dtype=float)
    left, right = limits(low, high, 0)
    marks = [
        vline(0, "ink", dashed=True, label="slope of 0"),
        segments(low, row, high, row, "fit", width=3, label="95% interval"),
        points(fits.slope, row, "fit", label="estimate"),
    ]
    for y, p in zip(row, fits.p[:, 1], strict=True):
        marks.append(text(right, y, "p < 0.001" if p < 0.001 else f"p = {p:.3f}", place="e"))
    panel = Panel(
        marks, (left, right + 0.2 * (right - left)), (0.4 - len(fits), 0.6), xlabel=xlabel
    )
    panel.title = "One population, very different p-values"
    panel.yticks = {float(y): f"study {1 - y:.0f}" for y in row}
    return show([panel])


def plot_rejection_regions(fit: Fit) -> FigureOrAxes:
    """Plot the two-sided and right-tailed 5% rejection regions, with the t statistic of `fit`."""
    observed_t = float(fit.t[-1])
    max_t = max(4.0, abs(observed_t) + 1)
    xlim, t = (-max_t, max_t), np.linspace(-max_t, max_t, 201)
    panels = []
    for alternative, title in (
        (TWO_SIDED, "Two-sided: 2.5% in each tail"),
        (POSITIVE, "One-sided: 5% in the right tail"),
    ):
        critical_values = compute_critical_values(alternative, 0.05, fit.df)
        marks = [
            band(grid, 0, compute_density(grid, fit.df), alpha=0.55)
            for grid in make_tail_grids(critical_values, xlim)
        ]
        marks[0].style["label"] = f"reject beyond {'±' * (len(marks) - 1)}{critical_values[-1]:.2f}"
        marks += [
            line(t, compute_density(t, fit.df), "ink"),
            segments(observed_t, 0, observed_t, 0.25, "guess", width=2.5),
            text(observed_t, 0.25, f"our t = {number(observed_t, 2)}", "ink", "ne"),
        ]
        panels.append(
            Panel(marks, xlim, (0, 0.42), title=title, xlabel="t = slope / SE", ylabel="density")
        )
    return show(panels)
