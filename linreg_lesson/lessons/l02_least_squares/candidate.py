"""A draggable line with two handles: one sets its height, the other its slope."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from linreg_lesson.regression import Fit
from linreg_lesson.scene import Array, Limits, Mark, handle, limits, line, text
from linreg_lesson.scene.marks import Place

MAX_POINTS = 1000
PANEL_SIZE = 380 + 275j  # typical width + i × height, in pixels
# Pixel offset from a handle to the centre of its label, in order of preference.
LABEL_OFFSETS: dict[Place, complex] = {
    "nw": -24 + 14j,
    "se": 24 - 14j,
    "ne": 24 + 14j,
    "sw": -24 - 14j,
}


@dataclass
class CandidateLine:
    """The line through (`pivot`, `height`) with `slope`, in a panel with limits `xlim` and `ylim`.

    Store it as an attribute of an explorable, so that `reset_button` can restore it, and add
    `make_marks()` to the panel.
    """

    pivot: float
    height: float
    slope: float
    xlim: Limits
    ylim: Limits
    handle_offset: float = 0.33  # from `pivot` to the slope handle, as a fraction of panel width

    @classmethod
    def from_perturbed_fit(cls, fit: Fit) -> Self:
        """Return a line offset from `fit` in height and slope. `xlim` includes 0 if it is near."""
        x, ylim = np.ravel(fit.x), limits(fit.y, pad=0.3)
        left, right = limits(x, pad=0.12)
        xlim = (0.0 if 0 < left < right - left else left, right)
        span = ylim[1] - ylim[0]
        slope = fit.slope - np.copysign(0.4 * span / (right - left), fit.slope)
        return cls(float(x.mean()), float(fit.y.mean()) + 0.1 * span, float(slope), xlim, ylim)

    @property
    def intercept(self) -> float:
        return self.height - self.slope * self.pivot

    def predict(self, x: ArrayLike) -> Array:
        values: Array = np.asarray(x, dtype=float)
        return self.height + self.slope * (values - self.pivot)

    def set_coefficients(self, intercept: float, slope: float) -> None:
        self.height, self.slope = intercept + slope * self.pivot, slope

    def drag_height(self, _: int, x: float, y: float) -> None:
        self.height = y

    def drag_slope(self, _: int, x: float, y: float) -> None:
        width = self.xlim[1] - self.xlim[0]
        offset = (x - self.pivot) / width
        # Keep `offset` away from 0, where the slope is infinite.
        self.handle_offset = float(np.copysign(max(abs(offset), 0.05), offset))
        self.slope = (y - self.height) / (self.handle_offset * width)

    def make_marks(
        self, label: str = "your line", obstacles: tuple[ArrayLike, ArrayLike] = ((), ())
    ) -> list[Mark]:
        """Return the line, its labels and its handles. Labels avoid the (x, y) in `obstacles`."""
        x = np.array([self.pivot, self._find_slope_handle_x()])
        y = self.predict(x)
        grid = np.linspace(*self.xlim, 80)
        occupied = self._to_pixels(
            np.append(obstacles[0], grid), np.append(obstacles[1], self.predict(grid))
        )
        height_handle, slope_handle = self._to_pixels(x, y.clip(*self.ylim))
        height_anchor = _choose_label_anchor(height_handle, np.append(occupied, slope_handle))
        slope_anchor = _choose_label_anchor(slope_handle, np.append(occupied, height_handle))
        return [
            line(self.xlim, self.predict(self.xlim), "guess", width=3, label=label),
            text(x[0], y[0], " lift ", "guess", height_anchor),
            text(x[1], y[1], " turn ", "guess", slope_anchor),
            handle(x[0], y[0], self.drag_height, along="y"),
            handle(x[1], y[1], self.drag_slope),
        ]

    def _to_pixels(self, x: Array, y: Array) -> NDArray[np.complex128]:
        """Convert data coordinates to pixels in a panel of `PANEL_SIZE`, as x + iy."""
        (left, right), (bottom, top) = self.xlim, self.ylim
        x_fraction, y_fraction = (x - left) / (right - left), (y - bottom) / (top - bottom)
        return np.asarray(
            PANEL_SIZE.real * x_fraction + 1j * PANEL_SIZE.imag * y_fraction, np.complex128
        )

    def _find_slope_handle_x(self) -> float:
        """Return the first x in view: at `handle_offset`, nearer `pivot`, or on its other side."""
        scales = np.outer((1, -1), np.linspace(1, 0.25, 16)).ravel()
        x = np.clip(
            self.pivot + scales * self.handle_offset * (self.xlim[1] - self.xlim[0]), *self.xlim
        )
        y_centre, span = np.mean(self.ylim), self.ylim[1] - self.ylim[0]
        return float(x[np.argmax(abs(self.predict(x) - y_centre) <= 0.501 * span)])


def _choose_label_anchor(position: complex, occupied: NDArray[np.complex128]) -> Place:
    """Return the first anchor whose label is 9 pixels clear of `occupied`, else the clearest."""
    centres = position + np.array(list(LABEL_OFFSETS.values()))
    offsets = centres[:, None] - occupied
    clearance = np.maximum(abs(offsets.real) - 14, abs(offsets.imag) - 6).min(axis=1)
    is_inside = (abs(centres.real - PANEL_SIZE.real / 2) < PANEL_SIZE.real / 2 - 14) & (
        abs(centres.imag - PANEL_SIZE.imag / 2) < PANEL_SIZE.imag / 2 - 6
    )
    return list(LABEL_OFFSETS)[int(np.where(is_inside, clearance.clip(max=9), -np.inf).argmax())]
