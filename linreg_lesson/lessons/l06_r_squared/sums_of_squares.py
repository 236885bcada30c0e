"""Explorable: SST, SSR and SSE as squares, and R² as a fraction of a stacked bar."""

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from linreg_lesson.panels import make_fit_line
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import (
    Array,
    Limits,
    Panel,
    Role,
    Scene,
    bars,
    hline,
    number,
    segments,
    share,
    squares,
    text,
)
from linreg_lesson.widgets.editable import EditablePoints
from linreg_lesson.widgets.pairs import validate_pairs
from linreg_lesson.widgets.presets import PRESETS

_X = np.array([1.0, 2.6, 4.0, 5.7, 7.2, 9.0])
EXAMPLES = {
    "Six points": (_X, np.array([3.9, 2.4, 5.7, 4.0, 7.8, 6.9])),
    "A bend": (_X, 1.8 + 0.085 * _X**2),
    **{name: PRESETS[name] for name in ("No trend", "A curve", "One far point")},
}


class SumsOfSquares(EditablePoints):
    """Drag a point in any panel, and watch the total sum of squares split in two.

    With no data it starts from a menu of made-up examples.

    intercept: False forces the line through the origin, and the split no longer adds up.
    """

    def __init__(
        self, x: ArrayLike | None = None, y: ArrayLike | None = None, *, intercept: bool = True
    ) -> None:
        if not isinstance(intercept, bool):
            raise ValueError(f"intercept must be True or False, not {intercept!r}.")
        if pairs := validate_pairs(x, y):
            super().__init__(*pairs)
        else:
            axis: Limits = (0, 10)
            super().__init__(*EXAMPLES["Six points"], presets=EXAMPLES, xlim=axis, ylim=axis)
        self.intercept = intercept

    @property
    def fit(self) -> Fit:
        """The least-squares fit, through the origin if `intercept` is False."""
        return ols(self.x, self.y, intercept=self.intercept)

    def controls(self) -> list[ipywidgets.Widget]:
        return [*super().controls(), self.toggle("intercept", "Fit an intercept")]

    def fitted_scene(self, _: Fit) -> Scene:
        fit, x, y, mean = self.fit, self.x, self.y, self.y.mean()
        deviations: list[tuple[str, Role, Array, Array | float]] = [
            ("SST: point to mean", "data", y, mean),
            ("SSR: line to mean", "fit", fit.fitted, mean),
            ("SSE: point to line", "residual", y, fit.fitted),
        ]
        row, leftward = [], x > sum(self.xlim) / 2
        for title, role, start, end in deviations:
            marks = [
                squares(x, start, end, role, leftward=leftward, alpha=min(0.16, 4 / fit.n)),
                hline(mean, "ink", dashed=True, alpha=0.25 if role == "residual" else 1),
                make_fit_line(fit, self.xlim, alpha=0.25 if role == "data" else 1),
                segments(x, start, x, end, role, width=2),
                self.data_points(),
            ]
            panel = Panel(marks, self.xlim, self.ylim, title=title, height=285, add=self.add_point)
            panel.xlabel, panel.ylabel = self.original.names[0], self.original.y_name
            row.append(panel)
        sst, ssr, sse = (float(np.sum((start - end) ** 2)) for *_, start, end in deviations)
        readouts = {"SST": number(sst), "SSR": number(ssr), "SSE": number(sse)}
        is_constant = np.ptp(y) == 0
        name = "R²" if self.intercept else "1 − SSE/SST"
        readouts[name] = share(np.nan if is_constant else 1 - sse / sst, 3)
        message = "Every y is the same, so there is no variation to split." if is_constant else ""
        return Scene([row, [_make_bar_panel(sst, ssr, sse, is_constant)]], readouts, message)


def _make_bar_panel(sst: float, ssr: float, sse: float, is_constant: bool) -> Panel:
    """Return a bar for `sst` above `ssr` and `sse` stacked, with the longer scaled to 1."""
    total, explained, unexplained = np.array([sst, ssr, sse]) / (
        np.inf if is_constant else max(sst, ssr + sse)
    )
    bar_specs: list[tuple[str, Role, float, float, float]] = [
        ("SST", "data", 0, total, 1),
        ("SSR", "fit", 0, explained, 0),
        ("SSE", "residual", explained, explained + unexplained, 0),
    ]
    marks = []
    for name, role, left, right, bar_y in bar_specs:
        marks.append(bars(left, bar_y - 0.42, right, bar_y + 0.42, role, alpha=0.35, width=1))
        if right - left > 0.08:
            marks.append(text((left + right) / 2, bar_y, name))
    fractions = (0, 0.25, 0.5, 0.75, 1) if total > 0.3 else (0,)
    ticks = {float(fraction * total): f"{fraction:.0%}" for fraction in fractions}
    return Panel(marks, (-0.02, 1.02), (-0.55, 1.55), xticks=ticks, yticks={}, height=100)


sums_of_squares = SumsOfSquares
