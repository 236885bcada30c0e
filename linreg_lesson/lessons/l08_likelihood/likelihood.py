"""Explorable: the likelihood of the data, given a draggable line and noise scale."""

from decimal import MIN_EMIN, Context, Decimal

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from linreg_lesson.notation import format_equation, format_predictor_label
from linreg_lesson.scene import (
    Array,
    Limits,
    Mark,
    Panel,
    Scene,
    area,
    band,
    handle,
    line,
    number,
    points,
    segments,
    text,
)
from linreg_lesson.widgets.base import Explorable
from linreg_lesson.widgets.pairs import fit_line, validate_pairs

from ..l02_least_squares.candidate import MAX_POINTS, CandidateLine
from .noise_models import NOISE_MODELS, NoiseModel

MAX_CURVES = 30
MIN_RELATIVE_SCALE = 1e-6  # relative to the initial σ̂; smaller residuals count as zero
DEFAULT_DATA = [1.0, 2.2, 3.3, 4.5, 5.6, 6.8, 7.9, 9.0], [3.2, 2.4, 4.9, 4.3, 4.2, 7.3, 6.4, 7.6]
Z_GRID = np.linspace(-4, 4, 49)  # where a density curve is evaluated, in units of its scale


class Likelihood(Explorable):
    """Lift and turn the line, widen or narrow its bells, and drag the points up or down.

    side: "heights" shows every residual under one bell; "width" shows the log-likelihood
    against the bells' width.
    noise: "normal" or "Laplace". Giving one adds a menu of both.
    """

    def __init__(
        self,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
        *,
        side: str = "width",
        noise: str | None = None,
    ) -> None:
        x, y = validate_pairs(x, y) or DEFAULT_DATA
        fit = fit_line(x, y, MAX_POINTS)
        if fit.n > MAX_CURVES or fit.sse == 0:
            raise ValueError(f"Give at most {MAX_CURVES} points, not all on one straight line.")
        if side not in ("heights", "width") or noise not in (None, *NOISE_MODELS):
            raise ValueError('side is "heights" or "width", and noise is "normal" or "Laplace".')
        self.x, self.y = np.ravel(fit.x), np.array(fit.y)
        self._axis_labels = format_predictor_label(fit.names[0], fit.origins[0]), fit.y_name
        self.side, self.noise, self._has_noise_control = side, noise or "normal", noise is not None
        self.line = CandidateLine.from_perturbed_fit(fit)
        self.line.set_coefficients(
            *(0.3 * fit.coef + 0.7 * np.array([self.line.intercept, self.line.slope]))
        )
        self._initial_sigma = float(np.sqrt(fit.sigma2_mle))
        self.scale = 1.25 * self._initial_sigma

    @property
    def noise_model(self) -> NoiseModel:
        return NOISE_MODELS[self.noise]

    @property
    def residuals(self) -> Array:
        return self.y - self.line.predict(self.x)

    @property
    def loglik(self) -> float:
        return float(self.noise_model.compute_log_density(self.residuals, self.scale).sum())

    def compute_mle(self) -> tuple[Array, float, float]:
        """Return the coefficients, the scale and the log-likelihood at the maximum."""
        coef = self.noise_model.fit_line(self.x, self.y)
        e = self.y - coef[0] - coef[1] * self.x
        scale = max(self.noise_model.estimate_scale(e), MIN_RELATIVE_SCALE * self._initial_sigma)
        return coef, scale, float(self.noise_model.compute_log_density(e, scale).sum())

    @property
    def _scale_limits(self) -> Limits:
        """The range of `scale`, which includes its maximum-likelihood value for the current y."""
        mle_scale, sigma = self.compute_mle()[1], self._initial_sigma
        return min(0.3 * sigma, 0.6 * mle_scale), max(4 * sigma, 1.5 * mle_scale)

    def maximize_likelihood(self) -> None:
        coef, self.scale, _ = self.compute_mle()
        self.line.set_coefficients(*coef)

    def drag_scale_x(self, index: int, x: float, y: float) -> None:
        self.scale = float(np.clip(x, *self._scale_limits))

    def drag_scale_y(self, index: int, x: float, y: float) -> None:
        self.drag_scale_x(index, y - float(self.line.predict(self.x.min())), 0)

    def move_point(self, index: int, x: float, y: float) -> None:
        self.y[index] = y

    def controls(self) -> list[ipywidgets.Widget]:
        dropdown = (
            [self.choice("noise", "Noise", list(NOISE_MODELS))] if self._has_noise_control else []
        )
        maximize = self.button("Find the best", self.maximize_likelihood)
        return [*dropdown, maximize, self.reset_button("line", "scale", "y")]

    def scene(self) -> Scene:
        readouts = {
            "Line": format_equation(self.line.intercept, self.line.slope),
            self.noise_model.symbol: number(self.scale),
        }
        message = ""
        if self.compute_mle()[1] <= MIN_RELATIVE_SCALE * self._initial_sigma:
            message = "The points lie on one line, so the likelihood has no maximum. Move one."
        if self.side == "heights":
            # Use Decimal, because the likelihood can underflow a float.
            product = Context(Emin=MIN_EMIN).exp(Decimal(self.loglik))
            readouts["Likelihood (product of densities)"] = f"{product:.2e}".replace("-", "−")
            return Scene([[self._make_data_panel(), self._make_density_panel()]], readouts, message)
        readouts["SSE"] = number(np.sum(self.residuals**2))
        if self._has_noise_control:
            readouts["Σ|e|"] = number(abs(self.residuals).sum())
        readouts["Log-likelihood"] = number(self.loglik, 2)
        return Scene([[self._make_data_panel(), self._make_loglik_panel()]], readouts, message)

    def _compute_density(self, e: Array | float) -> Array:
        return np.exp(self.noise_model.compute_log_density(e, self.scale))

    def _make_data_panel(self) -> Panel:
        x, y, xlim, ylim = self.x, self.y, self.line.xlim, self.line.ylim
        # At the initial σ̂, a curve's peak nearly reaches the next x.
        density_to_x = 2.2 * self._initial_sigma * np.ptp(x) / len(x)
        e = np.append(self.scale * Z_GRID, np.nan)
        curve_x = x[:, None] + density_to_x * self._compute_density(e)
        curve_y = self.line.predict(x)[:, None] + e
        density_x = x + density_to_x * self._compute_density(self.residuals)
        handle_x = x.min() + density_to_x * float(self._compute_density(self.scale))
        handle_y = float(self.line.predict(x.min())) + self.scale
        marks = [
            area(curve_x, curve_y, "guess", width=1, alpha=0.15),
            segments(x, y, density_x, y, width=4, label="density at the point"),
            *self.line.make_marks(obstacles=(x, y)),
            points(x, y, size=4.5, drag=self.move_point, along="y", link="rows"),
            text(handle_x, handle_y, f" {self.noise_model.symbol}", "guess", "ne"),
            handle(handle_x, handle_y, self.drag_scale_y, along="y"),
        ]
        title, (xlabel, ylabel) = "Make the density high at every point", self._axis_labels
        return Panel(
            marks, xlim, ylim, title=title, xlabel=xlabel, ylabel=ylabel, height=330, share=1.7
        )

    def _make_density_panel(self) -> Panel:
        e, x_max = self.residuals, 1.25 * self._scale_limits[1]
        grid = np.union1d(np.linspace(-x_max, x_max, 121), self.scale * Z_GRID)
        density = self._compute_density(e)
        marks = [
            band(grid, 0, self._compute_density(grid), "guess", width=1, alpha=0.15),
            segments(e, 0, e, density, width=3),
            points(e, 0, size=4.5, link="rows"),
            handle(self.scale, self._compute_density(self.scale), self.drag_scale_x, along="x"),
        ]
        y_max = 1.1 * max(0.5 / self._initial_sigma, float(self._compute_density(0)))
        title = "The residuals under one density curve"
        return Panel(
            marks,
            (-x_max, x_max),
            (-0.04 * y_max, y_max),
            title=title,
            xlabel="residual",
            ylabel="density",
        )

    def _make_loglik_panel(self) -> Panel:
        scales = np.geomspace(*self._scale_limits, 90)
        max_loglik, n = self.compute_mle()[2], len(self.x)
        curve = self.noise_model.compute_log_density(self.residuals, scales[:, None]).sum(axis=1)
        xlim, ylim = (0, 1.05 * scales[-1]), (max_loglik - 2 * n, max_loglik + 0.25 * n)
        marks: list[Mark] = [
            line(xlim, max_loglik, "fit", width=2, dashed=True, label="best possible"),
            line(scales, np.maximum(curve, max_loglik - 20 * n), "guess", label="your line"),
            handle(self.scale, self.loglik, self.drag_scale_x, along="x"),
        ]
        title, xlabel = "Climb to the dashed line", f"width of the noise, {self.noise_model.symbol}"
        return Panel(marks, xlim, ylim, title=title, xlabel=xlabel, ylabel="log-likelihood")


likelihood = Likelihood
