"""The band for the mean and the band for a new observation, on the Ames houses."""

import ipywidgets
import numpy as np

from linreg_lesson.datasets import ames
from linreg_lesson.panels import make_fit_line
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import (
    Array,
    Panel,
    Scene,
    band,
    handle,
    line,
    number,
    points,
    segments,
    vline,
)
from linreg_lesson.widgets.base import Explorable

SAMPLE_SIZES = (10, 20, 50, 100, 300, 1000, 2930)
AREA_LIMITS = (0, 6000)
AREA_GRID = np.linspace(*AREA_LIMITS, 41)


class TwoBands(Explorable):
    """Drag a house's size along both 95% bands, and change the number of sales behind them.

    n: how many randomly chosen sales are fitted. area: the house's size, in square feet.
    """

    def __init__(self, n: int = 20, area: float = 2500) -> None:
        if n not in SAMPLE_SIZES:
            raise ValueError(f"n must be one of {SAMPLE_SIZES}, not {n!r}.")
        if not AREA_LIMITS[0] <= area <= AREA_LIMITS[1]:
            raise ValueError(f"area must be from {AREA_LIMITS[0]} to {AREA_LIMITS[1]} square feet.")
        self.n, self.area = n, area
        shuffled = ames().sample(frac=1, random_state=57)
        x, y = shuffled["area"].to_numpy(), shuffled["price"].to_numpy()
        self._fits = {size: ols(x[:size], y[:size]) for size in SAMPLE_SIZES}

    @property
    def fit(self) -> Fit:
        return self._fits[self.n]

    def move_house(self, index: int, x: float, y: float) -> None:
        self.area = x

    def controls(self) -> list[ipywidgets.Widget]:
        return [self.steps("n", "Sales, n", SAMPLE_SIZES), self.reset_button("area")]

    def scene(self) -> Scene:
        fits, area = self._fits.values(), self.area
        mean_margins = np.array([np.ptp(fit.mean_interval(area)) / 2 for fit in fits])
        prediction_margins = np.array([np.ptp(fit.prediction_interval(area)) / 2 for fit in fits])
        size_index, price = SAMPLE_SIZES.index(self.n), float(self.fit.predict(area))
        readouts = {
            "Area": f"{number(area, 0)} sq ft",
            "Mean price": f"{number(price, 0)} ± {number(mean_margins[size_index], 0)}",
            "One house": f"{number(price, 0)} ± {number(prediction_margins[size_index], 0)}",
        }
        panels = [
            self._make_bands_panel(price, mean_margins[size_index], prediction_margins[size_index]),
            self._make_margins_panel(mean_margins, prediction_margins),
        ]
        return Scene([panels], readouts)

    def _make_bands_panel(
        self, price: float, mean_margin: float, prediction_margin: float
    ) -> Panel:
        fit, area = self.fit, self.area
        mean_band, prediction_band = (
            fit.mean_interval(AREA_GRID),
            fit.prediction_interval(AREA_GRID),
        )
        marks = [
            band(
                AREA_GRID,
                prediction_band[:, 0],
                prediction_band[:, 1],
                "residual",
                alpha=0.13,
                label="one house",
            ),
            band(AREA_GRID, mean_band[:, 0], mean_band[:, 1], alpha=0.35, label="mean price"),
            points(fit.x, fit.y),
            make_fit_line(fit, AREA_LIMITS, width=2),
            segments(area, price - prediction_margin, area, price + prediction_margin, width=3),
            segments(area, price - mean_margin, area, price + mean_margin, "fit", width=8),
            handle(area, price, self.move_house, along="x", label="your house"),
        ]
        return Panel(
            marks,
            AREA_LIMITS,
            (-100, 1050),
            title="Drag the house along the line",
            xlabel="floor area (square feet)",
            ylabel="price (thousand USD)",
            height=340,
            share=1.6,
        )

    def _make_margins_panel(self, mean_margins: Array, prediction_margins: Array) -> Panel:
        log_sizes = np.log10(SAMPLE_SIZES)
        marks = [
            vline(np.log10(self.n), "guess"),
            line(log_sizes, prediction_margins, "residual", dashed=True, label="one house"),
            points(log_sizes, prediction_margins, "residual", shape="square", size=4),
            line(log_sizes, mean_margins, label="mean price"),
            points(log_sizes, mean_margins, "fit", size=4),
        ]
        return Panel(
            marks,
            (0.85, 3.65),
            (0, max(260, 1.08 * prediction_margins.max())),
            title="Half-widths at this area",
            xlabel="sales, n (log scale)",
            ylabel="± price (thousand USD)",
            xticks={1: "10", 2: "100", 3: "1000"},
        )


two_bands = TwoBands
