"""Design a linear unbiased estimator of the slope, and compare its variance with that of OLS."""

import ipywidgets
import numpy as np

from linreg_lesson.regression import ols_many
from linreg_lesson.scene import (
    Array,
    Panel,
    Role,
    Scene,
    area,
    bars,
    handle,
    hline,
    line,
    number,
    points,
    segments,
    text,
)
from linreg_lesson.widgets.base import Explorable

X = np.arange(1.0, 8)
TRUE_SLOPE = 1.0
RATIOS = (1, 2, 3, 5, 10, 20)
MAX_BAR_HEIGHT, ARROW_TIP_Y, BAR_PANEL_Y_MAX = 0.11, 0.118, 0.132
NOISE = np.random.RandomState(12).normal(size=(30, len(X)))
# The slope fitted to unit vector i is point i's OLS weight. That fit's residuals are orthogonal
# to 1 and x, so adding a multiple of them to any weights does not change the bias.
UNIT_RESPONSES = np.eye(len(X))
UNIT_FITS = ols_many(X, UNIT_RESPONSES)
END_POINT_WEIGHTS = (UNIT_RESPONSES[-1] - UNIT_RESPONSES[0]) / np.ptp(X)


class BeatOls(Explorable):
    """Drag the `weights` c of the slope estimator Σcy. The others shift to keep it unbiased.

    ratio: the noise's SD at the last point over its SD at the first.
    show_gls: whether to show the weights and variance of generalised least squares.
    """

    def __init__(self, ratio: int = 1, show_gls: bool = False) -> None:
        if ratio not in RATIOS:
            raise ValueError(f"ratio must be one of {RATIOS}, not {ratio!r}.")
        self.ratio, self.show_gls = ratio, show_gls
        self.weights: Array = END_POINT_WEIGHTS if ratio == 1 else UNIT_FITS.slope

    @property
    def variances(self) -> Array:
        """The noise's variance at each point. The mean is 1."""
        unscaled = np.geomspace(1, self.ratio**2, len(X))
        return unscaled / float(unscaled.mean())

    def move_weight(self, index: int, x: float, y: float) -> None:
        direction = UNIT_FITS.residuals[index]
        self.weights = self.weights + (y - self.weights[index]) * direction / direction[index]

    def controls(self) -> list[ipywidgets.Widget]:
        return [
            self.steps("ratio", "Noise, last ÷ first", RATIOS),
            self.toggle("show_gls", "Show GLS"),
            self.button("Copy OLS", lambda: setattr(self, "weights", UNIT_FITS.slope)),
            self.reset_button("weights"),
        ]

    def scene(self) -> Scene:
        c, noise_variances = self.weights, self.variances
        references: dict[str, tuple[Array, Role]] = {"OLS": (UNIT_FITS.slope, "fit")}
        if self.show_gls:
            references["GLS"] = ols_many(X, UNIT_RESPONSES, noise_variances).slope, "ink"
        marks = [hline(0, width=1), segments(X, 0, X, c, "guess", width=3, alpha=0.5)]
        for name, (weights, role) in references.items():
            marks.append(line(X, weights, role, label=name, dashed=name == "GLS"))
        marks.append(handle(X, c, self.move_weight, along="y", label="yours"))
        y_max = max(0.32, 1.15 * np.abs([c, *(w for w, _ in references.values())]).max())
        weights_panel = Panel(marks, (0.4, 7.6), (-y_max, y_max), title="Drag a weight", share=1.35)
        weights_panel.xlabel, weights_panel.ylabel, weights_panel.height = "x", "weight, c", 330

        estimators: dict[str, tuple[Array, Role]] = {"yours": (c, "guess"), **references}
        slope_variances = {
            name: (float(w**2 @ noise_variances), role) for name, (w, role) in estimators.items()
        }
        variance_ratios = {
            name: slope_variances["yours"][0] / slope_variances[name][0] for name in references
        }
        readouts = {
            "Σc": number(c.sum(), 2),
            "Σcx": number(float(c @ X), 2),
            **{
                f"Your variance ÷ {name}'s": number(ratio, 3)
                for name, ratio in variance_ratios.items()
            },
            "Winner": _describe_winner(variance_ratios),
        }
        return Scene(
            [
                [
                    self._make_samples_panel(np.sqrt(noise_variances)),
                    weights_panel,
                    _make_variance_panel(slope_variances),
                ]
            ],
            readouts,
        )

    def _make_samples_panel(self, sd: Array) -> Panel:
        mean, x_ends = TRUE_SLOPE * X, np.array([0.4, 7.6])
        slopes = (mean + sd * NOISE) @ self.weights
        fitted = mean.mean() + np.outer(slopes, x_ends - X.mean())
        marks = [
            segments(X, mean - 2 * sd, X, mean + 2 * sd, "data", width=7, alpha=0.25),
            line(x_ends, fitted, "guess", width=1, alpha=0.4, label="yours"),
            line(x_ends, TRUE_SLOPE * x_ends, "truth", label="truth"),
            points(X, mean + sd * NOISE[0], size=4.5),
        ]
        title = f"Slopes in {len(NOISE)} samples"
        return Panel(marks, (0.4, 7.6), (-2, 11.5), title=title, xlabel="x", ylabel="y")


def _describe_winner(variance_ratios: dict[str, float]) -> str:
    """Name the estimator of least variance. Each ratio is the student's over a reference's."""
    max_ratio = max(variance_ratios.values())
    if abs(max_ratio - 1) < 5e-4:
        return "a tie"
    winners = [name for name, ratio in variance_ratios.items() if np.isclose(ratio, max_ratio)]
    return "you!" if max_ratio < 1 else " and ".join(winners)


def _make_variance_panel(slope_variances: dict[str, tuple[float, Role]]) -> Panel:
    marks = [hline(slope_variances["OLS"][0], "fit", dashed=True, width=1)]
    for index, (variance, role) in enumerate(slope_variances.values()):
        height = min(variance, MAX_BAR_HEIGHT)
        marks.append(bars(index - 0.33, 0, index + 0.33, height, role))
        if variance > height:  # a clipped bar ends in an arrowhead
            marks.append(
                area(
                    [index - 0.45, index, index + 0.45],
                    [height, ARROW_TIP_Y, height],
                    role,
                    alpha=1,
                )
            )
            height = ARROW_TIP_Y
        marks.append(text(index, height, number(variance, 4), place="n"))
    panel = Panel(
        marks,
        (-0.6, len(slope_variances) - 0.4),
        (0, BAR_PANEL_Y_MAX),
        title="Slope's variance",
        share=0.8,
    )
    panel.xticks, panel.yticks, panel.xlabel = (
        dict(enumerate(slope_variances)),
        {},
        "lower is better",
    )
    return panel


beat_ols = BeatOls
