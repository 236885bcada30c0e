"""Explorable: regression to the mean in Galton's heights."""

import ipywidgets
import numpy as np

from linreg_lesson.datasets import galton
from linreg_lesson.notation import format_equation
from linreg_lesson.panels import make_fit_line
from linreg_lesson.regression import ols
from linreg_lesson.scene import (
    Array,
    Panel,
    Scene,
    band,
    handle,
    hline,
    line,
    number,
    points,
    segments,
    text,
)
from linreg_lesson.widgets.base import Explorable

HEIGHT_LIMITS = (57.0, 81.0)
HALF_WIDTH = 1.0


class HeightStrip(Explorable):
    """Slide a two-inch strip of fathers' heights, and see the mean height of their sons.

    swapped: choose sons by their height instead, and see their fathers.
    """

    def __init__(self, *, swapped: bool = False) -> None:
        if not isinstance(swapped, bool):
            raise ValueError(f"swapped must be True or False, not {swapped!r}.")
        table = galton()
        self._heights: Array = table[["father", "son"]].to_numpy(dtype=float).T
        self._fits = ols(*self._heights), ols(*self._heights[::-1])
        # Most heights are whole inches, so the points would overlap without jitter.
        self._jitter = np.random.RandomState(0).uniform(-0.22, 0.22, self._heights.shape)
        self.centre, self.swapped, self.show_strip_means = 73.0, swapped, False

    def controls(self) -> list[ipywidgets.Widget]:
        return [
            self.toggle("show_strip_means", "Show every strip's mean"),
            self.toggle("swapped", "Swap the axes"),
            self.reset_button("centre"),
        ]

    def move_strip(self, _: int, x: float, __: float) -> None:
        self.centre = x

    def scene(self) -> Scene:
        order = slice(None, None, -1 if self.swapped else 1)
        heights, (x_name, y_name) = self._heights[order], ["father", "son"][order]
        (x, y), jittered, fit = heights, heights + self._jitter[order], self._fits[self.swapped]
        in_strip = abs(x - self.centre) <= HALF_WIDTH
        sd_line = y.mean() + y.std() / x.std() * (np.array(HEIGHT_LIMITS) - x.mean())
        marks = [
            band(self.centre + np.array([-HALF_WIDTH, HALF_WIDTH]), *HEIGHT_LIMITS, "guess"),
            points(*jittered[:, ~in_strip], size=2.6, alpha=0.28),
            points(*jittered[:, in_strip], size=3, alpha=0.9),
            line(HEIGHT_LIMITS, sd_line, "muted", dashed=True, width=2, label="SD line"),
            make_fit_line(fit, HEIGHT_LIMITS, label="fitted line"),
        ]
        if self.show_strip_means:
            bin_index = x // (2 * HALF_WIDTH)
            means = np.array(
                [heights[:, bin_index == k].mean(axis=1) for k in np.unique(bin_index)]
            )
            mean_x, mean_y = means.T
            marks.append(points(mean_x, mean_y, "ink", shape="ring", size=4.5, label="every strip"))
        centroid = heights[:, in_strip].mean(axis=1) if in_strip.any() else np.full(2, np.nan)
        marks += [
            points(
                centroid[0], centroid[1], "ink", shape="diamond", size=8, label="mean in the strip"
            ),
            handle(self.centre, HEIGHT_LIMITS[0] + 1.3, self.move_strip, along="x"),
        ]
        scatter = Panel(
            marks,
            HEIGHT_LIMITS,
            HEIGHT_LIMITS,
            title=f"Drag the gold handle to choose some {x_name}s",
            xlabel=f"{x_name}'s height (inches)",
            ylabel=f"{y_name}'s height (inches)",
            height=350,
            share=1.5,
        )
        z_scores = (heights - heights.mean(axis=1)[:, None]) / heights.std(axis=1)[:, None]
        formatted = [f"{number(mean, 1)} in" if in_strip.any() else "–" for mean in centroid]
        readouts = {
            "Line": format_equation(fit.intercept, fit.slope),
            "Pairs in the strip": str(in_strip.sum()),
            f"Mean {x_name}": formatted[0],
            f"Mean {y_name}": formatted[1],
        }
        message = "" if in_strip.any() else f"No {x_name} has this height. Slide the strip back."
        return Scene(
            [[scatter, _make_pairs_panel(z_scores[:, in_strip], x_name, y_name)]], readouts, message
        )


def _make_pairs_panel(z_scores: Array, x_name: str, y_name: str) -> Panel:
    """Return a slope graph with one segment per column of `z_scores`, which has shape (2, n)."""
    marks = [hline(0), segments(0, z_scores[0], 1, z_scores[1], "data", alpha=0.2, width=1)]
    if z_scores.size:
        start, end = means = z_scores.mean(axis=1)
        marks += [
            line((0, 1), means, "ink", width=3, label="their mean"),
            points((0, 1), means, "ink", shape="diamond", size=7),
            text(-0.03, start, number(start, 2), place="w"),
            text(1.03, end, number(end, 2), place="e"),
        ]
    return Panel(
        marks,
        (-0.42, 1.42),
        (-4.4, 4.4),
        title="The pairs in the strip",
        ylabel="SDs above the mean",
        xticks={0: f"chosen {x_name}s", 1: f"their {y_name}s"},
    )


height_strip = HeightStrip
