"""Interpolation from the raw plot of price against bedrooms to the added-variable plot."""

import ipywidgets
import numpy as np

from linreg_lesson.datasets import ames
from linreg_lesson.panels import make_fit_line
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import Array, Panel, Scene, handle, hline, line, number, percent, points
from linreg_lesson.widgets.base import Explorable

# column name: (display name, label of the lowest tercile, label of the highest tercile)
COVARIATES = {
    "area": ("floor area", "small", "large"),
    "year_built": ("year built", "old", "new"),
    "quality": ("quality", "low-quality", "high-quality"),
}
PLOTTED_COUNT = 600
BEDROOM_LIMITS = (-0.5, 6.5)
JITTER = np.random.RandomState(0).uniform(-0.22, 0.22, PLOTTED_COUNT)
FRACTIONS = np.linspace(0, 1, 41)


class AddedVariable(Explorable):
    """Take another predictor out of both price and bedrooms, and watch the slope of what is left.

    other: "area", "year_built" or "quality". removed: how much of it is out, from 0 to 1.
    The line is fitted to all the Ames sales; a random 600 are drawn, spread a little sideways.
    """

    def __init__(self, other: str = "area", removed: float = 0.0) -> None:
        if other not in COVARIATES:
            raise ValueError(f"other must be one of {list(COVARIATES)}, not {other!r}.")
        if not 0 <= removed <= 1:
            raise ValueError(f"removed must be from 0 to 1, not {removed!r}.")
        self.other, self.removed = other, removed
        houses = ames().sample(frac=1, random_state=1)
        self._raw = houses[["bedrooms", "price"]].to_numpy(float).T
        self._explained, self._tercile_rows, self._slopes = {}, {}, {}
        for name in COVARIATES:
            column = houses[name].to_numpy(float)
            self._explained[name] = np.array(
                [ols(column, values).fitted - values.mean() for values in self._raw]
            )
            self._tercile_rows[name] = np.split(
                np.argsort(column[:PLOTTED_COUNT], kind="stable"), 3
            )
            self._slopes[name] = [
                ols(*self._remove_covariate(name, fraction)).slope for fraction in FRACTIONS
            ]

    def _remove_covariate(self, other: str, fraction: float) -> Array:
        """Return bedrooms and price, minus `fraction` of the variation that `other` explains.

        At a `fraction` of 1, each is its residual on `other` plus its mean.
        """
        adjusted: Array = self._raw - fraction * self._explained[other]
        return adjusted

    @property
    def fit(self) -> Fit:
        bedrooms, price = self._remove_covariate(self.other, self.removed)
        return ols(bedrooms, price)

    def move_fraction(self, index: int, x: float, y: float) -> None:
        self.removed = round(min(max(x, 0.0), 1.0), 2)  # the slider's step is 0.01

    def controls(self) -> list[ipywidgets.Widget]:
        options = {names[0]: column for column, names in COVARIATES.items()}
        return [
            self.choice("other", "Take out", options),
            self.slider("removed", "Share", 0, 1, 0.01),
            self.reset_button(),
        ]

    def scene(self) -> Scene:
        fit, (name, low_name, high_name) = self.fit, COVARIATES[self.other]
        # Integer bedroom counts overplot, so the jitter fades out as `removed` separates them.
        jittered_x = fit.x[:PLOTTED_COUNT] + (1 - self.removed) * JITTER
        low, middle, high = (
            (jittered_x[rows], fit.y[rows]) for rows in self._tercile_rows[self.other]
        )
        label_suffix = ", adjusted" if self.removed else ""
        scatter_panel = Panel(
            [
                points(*middle, "muted", size=2.2, alpha=0.45, label="in between"),
                points(*high, "ink", shape="cross", size=3, label=f"{high_name} houses"),
                points(*low, size=3, label=f"{low_name} houses"),
                make_fit_line(fit, BEDROOM_LIMITS, width=3),
            ],
            BEDROOM_LIMITS,
            (0, 520),
            title=f"With {percent(self.removed)} of {name} taken out",
            xlabel=f"bedrooms{label_suffix}",
            ylabel=f"price{label_suffix} (thousand USD)",
            height=340,
            share=1.6,
        )
        slope_panel = Panel(
            [
                hline(0),
                line(FRACTIONS, self._slopes[self.other], label="slope of the line"),
                handle(self.removed, fit.slope, self.move_fraction, along="x"),
            ],
            (-0.1, 1.22),
            (-35, 25),
            title="Drag from raw to adjusted",
            xlabel="share taken out",
            ylabel="thousand USD per bedroom",
            xticks={0: "raw", 1: "adjusted"},
        )
        return Scene(
            [[scatter_panel, slope_panel]],
            {"Slope (thousand USD per bedroom)": number(fit.slope, 2)},
        )


added_variable = AddedVariable
