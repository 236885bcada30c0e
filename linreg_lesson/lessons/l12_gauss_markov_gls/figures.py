"""The right triangle of the Gauss–Markov theorem."""

import numpy as np

from linreg_lesson.figures import FigureOrAxes, show
from linreg_lesson.regression import ols_many
from linreg_lesson.scene import Array, Panel, hline, line, points, segments, text


def unbiased_line() -> FigureOrAxes:
    """Plot every unbiased slope estimator for x = 1, 2, 3, with contours of equal variance."""
    equal_noise_panel = _make_contour_panel(np.ones(3), "Equal noise: OLS is the best point")
    return show(
        [
            equal_noise_panel,
            _make_contour_panel(np.array([1.0, 1, 9]), "Point 3 noisier: the best point moves"),
        ]
    )


def _make_contour_panel(variances: Array, title: str) -> Panel:
    # An orthonormal basis of the plane of weights that sum to zero.
    basis = np.array([[1, -2, 1], [-1, 0, 1]]) / np.sqrt([[6], [2]])
    ols, best = (ols_many([1, 2, 3], np.eye(3), cov).slope for cov in (None, variances))
    angle = np.linspace(0, 2 * np.pi, 361)
    circle = np.array([np.cos(angle), np.sin(angle)])
    levels = np.array([[0.4], [1], [2], [4]]) * (best**2 @ variances)
    radii = np.sqrt(levels / (variances @ (basis.T @ circle) ** 2))
    ols_point, best_point, first_two, last_two = (
        np.array([ols, best, [-1, 1, 0], [0, -1, 1]]) @ basis.T
    )
    marks = [
        line(
            radii * circle[0],
            radii * circle[1],
            "muted",
            width=1,
            alpha=0.5,
            label="equal variance",
        ),
        line(radii[1] * circle[0], radii[1] * circle[1], "ink", width=2),
        hline(ols_point[1], "truth", width=2.5, label="unbiased"),
        points(0, 0, "ink", size=3),
        text(0, 0, "zero", place="s"),
        text(first_two[0], first_two[1], "y₂ − y₁", "guess", "n"),
        text(last_two[0], last_two[1], "y₃ − y₂", "guess", "n"),
        text(ols_point[0], ols_point[1], "OLS", "fit", "n"),
    ]
    if np.ptp(variances):
        marks.append(points(best_point[0], best_point[1], "ink", shape="diamond", size=7))
        marks.append(text(best_point[0], best_point[1], "best", place="n"))
    else:
        c_x, c_y = last_two
        marks += [
            segments(0, 0, 0, c_y, "fit", width=3),
            segments(0, c_y, c_x, c_y, width=3),
            segments(0, 0, c_x, c_y, "guess", width=3),
            text(0, 0.35 * c_y, "w", "fit", "w"),
            text(c_x / 2, c_y, "d", "residual", "n"),
            text(0.78 * c_x, 0.78 * c_y, "c", "guess", "se"),
        ]
    marks.append(points([first_two[0], last_two[0]], ols_point[1], "guess"))
    marks.append(points(ols_point[0], ols_point[1], "fit"))
    axis_limits = (-1.65, 1.65)
    return Panel(
        marks, axis_limits, axis_limits, title=title, xticks={}, yticks={}, height=370, square=True
    )
