"""Marks and panels that show a fit, shared by the explorables and the still plots."""

from collections.abc import Callable
from typing import Unpack, cast

import numpy as np
from numpy.typing import ArrayLike

from .regression import Fit, acf, qq_positions
from .scene import (
    Array,
    Limits,
    Mark,
    Panel,
    Role,
    band,
    bars,
    hline,
    limits,
    line,
    points,
    segments,
    squares,
    text,
)
from .scene.marks import Place, Style


def make_fit_line(fit: Fit, xlim: Limits, role: Role = "fit", **style: Unpack[Style]) -> Mark:
    """Return the line of a one-predictor `fit` across `xlim`."""
    return line(xlim, fit.intercept + fit.slope * np.array(xlim), role, **style)


def make_residual_marks(
    x: Array, y: Array, fitted: Array, style: str, slope: float = 0
) -> list[Mark]:
    """Return the residuals as marks of `style` "segments" or "squares", or [] for any other."""
    opacity = min(1.0, 7 / max(1, len(x)) ** 0.5)
    if style == "squares":
        # Each square goes on the side where it will not cover the line.
        leftward = (y > fitted) == (slope > 0)
        outline = float(len(x) <= 150)
        square_style: Style = {
            "alpha": 0.2 * opacity,
            "width": outline,
            "label": "squared residual",
        }
        return [squares(x, y, fitted, leftward=leftward, **square_style)]
    if style == "segments":
        width = 2 if len(x) <= 150 else 1
        return [segments(x, y, x, fitted, alpha=opacity, width=width, label="residual")]
    return []


def residual_panel(
    fit: Fit, against: ArrayLike | None = None, xlabel: str = "fitted value"
) -> Panel:
    """Residuals against the fitted values, or against anything else with one value a row."""
    x, e = np.asarray(fit.fitted if against is None else against, dtype=float), fit.residuals
    stems = [segments(x, 0, x, e, alpha=0.5)] if fit.n <= 40 else []
    # The lower bound stops a perfect fit's round-off error from filling the panel.
    y_extent = 1.15 * max(float(abs(e).max()), 1e-6 * (fit.sst / fit.n) ** 0.5) or 1.0
    return Panel(
        [hline(0, "fit", width=2), *stems, points(x, e, "residual", link="rows")],
        limits(x),
        (-y_extent, y_extent),
        title=f"Residuals against {xlabel}",
        xlabel=xlabel,
        ylabel="residual",
        height=260,
    )


def qq_panel(residuals: Array) -> Panel:
    """Plot each residual against the normal quantile of the same rank."""
    expected = np.empty(len(residuals))
    expected[np.argsort(residuals)] = qq_positions(len(residuals))
    xlim = limits(expected)
    normal = residuals.mean() + residuals.std() * np.array(xlim)
    return Panel(
        [
            line(xlim, normal, "muted", width=1.5),
            points(expected, residuals, "residual", link="rows"),
        ],
        xlim,
        limits(residuals, normal),
        title="Normal Q-Q plot",
        xlabel="normal quantile",
        ylabel="residual",
        height=260,
    )


def acf_panel(residuals: Array, lags: int | None = None, order: str = "row order") -> Panel:
    """Plot autocorrelations up to `lags`, over the 95% band for uncorrelated noise."""
    n = len(residuals)
    max_lag = max(1, min(15, n // 3)) if lags is None else lags
    lag, xlim, noise_bound = np.arange(1, max_lag + 1), (0.3, max_lag + 0.7), 1.96 / n**0.5
    return Panel(
        [
            band(xlim, -noise_bound, noise_bound, "muted", label="usual range by chance"),
            bars(lag - 0.25, 0, lag + 0.25, acf(residuals, max_lag)[1:], "residual"),
            hline(0, width=1),
        ],
        xlim,
        (-1, 1),
        title=f"Autocorrelation, in {order}",
        xlabel="lag",
        ylabel="correlation",
        xticks={k: str(k) for k in range(1, max_lag + 1, 1 + max_lag // 8)},
        height=260,
    )


def influence_panel(fit: Fit) -> Panel:
    """Leverage against standardised residual, with the curves where Cook's distance is 1."""
    leverage, standardized = fit.leverage, fit.standardized_residuals
    x_max = min(1.02, max(1.15 * float(leverage.max()), 3 * len(fit.coef) / fit.n))
    y_extent = max(3.0, *map(abs, limits(standardized)))
    h = np.linspace(x_max / 200, min(x_max, 1), 60)
    cook = np.sqrt(len(fit.coef) * (1 - h) / h)
    curves = line(h, [cook, -cook], "muted", dashed=True, width=1.5, label="Cook's distance = 1")
    marks = [hline(0, width=1), *([curves] if cook[-1] < y_extent else [])]
    marks.append(points(leverage, standardized, "residual", link="rows"))
    if leverage.max() == 1:  # its standardised residual is 0 / 0, so it has no dot
        marks += [points(1, 0, "residual", shape="cross"), text(1, 0, "leverage 1", place="nw")]
    return Panel(
        marks,
        (0, x_max),
        (-y_extent, y_extent),
        title="Leverage and influence",
        xlabel="leverage",
        ylabel="standardised residual",
        height=260,
    )


DIAGNOSTICS: dict[str, Callable[[Fit], Panel]] = {
    "residuals": residual_panel,
    "qq": lambda fit: qq_panel(fit.residuals),
    "acf": lambda fit: acf_panel(fit.residuals),
    "influence": influence_panel,
}


def make_histogram(
    values: ArrayLike, xlim: Limits, role: Role = "data", bins: int = 40, **style: Unpack[Style]
) -> Mark:
    """Bars whose height is density, counting the values outside `xlim` in the total."""
    sample = np.asarray(values, dtype=float)
    counts, edges = np.histogram(sample, bins, xlim)
    width = edges[1] - edges[0]
    density = counts / (max(1, sample.size) * width)
    return bars(edges[:-1] + 0.04 * width, 0, edges[1:] - 0.04 * width, density, role, **style)


def make_overflow_marks(
    values: ArrayLike, xlim: Limits, y: float, role: Role = "data"
) -> list[Mark]:
    """Return an arrowhead and a count at height `y` for each side where `values` exceed `xlim`."""
    sample, marks = np.asarray(values, dtype=float), []
    for overflow, place in ((sample[sample < xlim[0]], "ne"), (sample[sample > xlim[1]], "nw")):
        if overflow.size:
            marks.append(points(overflow[0], y, role, size=3))
            marks.append(
                text(overflow[0], y, f"{overflow.size:,} more", role, cast("Place", place))
            )
    return marks
