"""Explorable: the mean loss of a constant prediction m for a sample y."""

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from linreg_lesson.scene import (
    Array,
    Mark,
    Panel,
    Scene,
    bars,
    handle,
    limits,
    line,
    number,
    points,
    segments,
    text,
    vline,
)
from linreg_lesson.widgets.base import Explorable

LOSS_LABELS = {"squared": "MSE", "absolute": "MAE"}


class BestGuess(Explorable):
    """Drag the guess m, or any value, and watch the mean loss. `w.m` and `w.y` are live.

    loss: "squared" or "absolute".
    reveal: whether to start with the best guess shown, and the MSE split into its two parts.
    """

    def __init__(
        self,
        y: ArrayLike = (1.0, 2.2, 2.8, 3.3, 4.4, 6.9, 8.8),
        *,
        loss: str = "squared",
        reveal: bool = False,
        label: str = "y",
    ) -> None:
        values = np.asarray(y, dtype=float)
        if values.ndim != 1 or not 2 <= len(values) <= 200 or not np.isfinite(values).all():
            raise ValueError("y must be a list of 2 to 200 numbers, with none missing.")
        if loss not in LOSS_LABELS:
            raise ValueError(f"loss must be one of {list(LOSS_LABELS)}, not {loss!r}.")
        self.y, self.loss, self.reveal, self.label = np.sort(values), loss, reveal, label
        low, high = limits(values, pad=0.2)
        self.xlim = (low, high + 0.1 * (high - low))
        self.m = low + 0.78 * (high - low)

    def controls(self) -> list[ipywidgets.Widget]:
        return [
            self.choice("loss", "Loss", list(LOSS_LABELS)),
            self.toggle("reveal", "Show the best guess"),
            self.reset_button("y", "m"),
        ]

    def move_guess(self, _: int, x: float, y: float) -> None:
        self.m = x

    def move_value(self, index: int, x: float, y: float) -> None:
        self.y = np.where(np.arange(len(self.y)) == index, x, self.y)

    def compute_mean_loss(self, guesses: Array | float) -> Array:
        errors = np.subtract.outer(guesses, self.y)
        return np.asarray(np.mean(errors**2 if self.loss == "squared" else abs(errors), axis=-1))

    def scene(self) -> Scene:
        mean, median = self.y.mean(), float(np.median(self.y))
        readouts = {"m": self.m, LOSS_LABELS[self.loss]: float(self.compute_mean_loss(self.m))}
        centre_lines = []
        if self.reveal:
            centre_lines = [vline(mean, "fit", width=2, label="mean")]
            if self.loss == "squared":
                readouts |= {"Bias²": (self.m - mean) ** 2, "Variance": self.y.var(), "Mean": mean}
            else:
                centre_lines.append(vline(median, "ink", width=2, dashed=True, label="median"))
                readouts |= {"Median": median, "Mean": mean}
        formatted = {name: number(value) for name, value in readouts.items()}
        return Scene(
            [[self._make_values_panel(centre_lines), self._make_loss_panel(centre_lines)]],
            formatted,
        )

    def _make_values_panel(self, centre_lines: list[Mark]) -> Panel:
        rows = np.linspace(0.06, 0.8, len(self.y))
        marks = [
            segments(self.m, rows, self.y, rows, width=2, label="error"),
            *centre_lines,
            vline(self.m, "guess", width=3, label="your guess m"),
            handle(self.m, 0.93, self.move_guess, along="x"),
            points(self.y, rows, drag=self.move_value, along="x"),
        ]
        title = "Drag the guess, or any value"
        return Panel(marks, self.xlim, (0, 1), title=title, xlabel=self.label, yticks={})

    def _make_loss_panel(self, centre_lines: list[Mark]) -> Panel:
        width, is_squared = self.xlim[1] - self.xlim[0], self.loss == "squared"
        y_max = (0.47 * width) ** 2 if is_squared else 0.55 * width
        # The absolute loss is not differentiable at each y, so the grid includes them.
        guesses = np.union1d(np.linspace(*self.xlim, 80), self.y)
        loss, left, right = self.compute_mean_loss(self.m), self.m - width / 45, self.m + width / 45
        marks = [
            vline(centre.x, centre.role, dashed=centre.role == "ink") for centre in centre_lines
        ]
        if self.reveal and is_squared:
            variance = self.y.var()
            marks += [
                bars(left, 0, right, variance, "data", label="variance"),
                bars(left, variance, right, loss, "guess", label="bias²", alpha=0.45, width=1),
                line(self.xlim, variance, "data", width=1, dashed=True),
                text(self.xlim[0], variance, "the floor", "data", "se"),
            ]
        else:
            marks.append(bars(left, 0, right, loss, "residual", alpha=0.45))
        marks += [
            line(
                guesses,
                self.compute_mean_loss(guesses),
                "residual",
                label=f"{LOSS_LABELS[self.loss]}(m)",
            ),
            handle(self.m, loss, self.move_guess, along="x"),
        ]
        title, ylabel = "What every possible guess costs", f"mean {self.loss} error"
        return Panel(marks, self.xlim, (0, y_max), title=title, xlabel="guess m", ylabel=ylabel)


best_guess = BestGuess
