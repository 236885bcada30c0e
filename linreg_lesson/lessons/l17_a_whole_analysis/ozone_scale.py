"""Ozone against temperature, on every scale from the measured one to the log."""

import ipywidgets
import numpy as np

from linreg_lesson.datasets import new_york_air
from linreg_lesson.panels import make_fit_line, residual_panel
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import Array, Panel, Scene, limits, number, points
from linreg_lesson.widgets.base import Explorable

TEMPERATURE_LIMITS = (54.0, 100.0)
SCALE_LABELS = {0.0: "on a log scale", 1.0: "as measured"}


class OzoneScale(Explorable):
    """Raise ozone to a `power` from 1 (as measured) down to 0 (the log), and fit a line."""

    def __init__(self, power: float = 1.0) -> None:
        if not 0 <= power <= 1:
            raise ValueError(f"power must be from 0 to 1, not {power!r}.")
        self.power = power
        self._temperature, self._ozone = (
            new_york_air().dropna()[["temperature", "ozone"]].to_numpy(float).T
        )

    def _apply_box_cox(self, ozone: Array) -> Array:
        """Return (ozone ** power − 1) / power, or its limit log(ozone) when `power` is 0."""
        logs: Array = np.log(ozone)
        return np.expm1(self.power * logs) / self.power if self.power else logs

    @property
    def fit(self) -> Fit:
        return ols(self._temperature, self._apply_box_cox(self._ozone))

    def controls(self) -> list[ipywidgets.Widget]:
        return [self.slider("power", "Power (0 is log)", 0, 1, 0.05), self.reset_button()]

    def scene(self) -> Scene:
        fit = self.fit
        tick_values = [1, 50, 100, 150] if self.power > 0.6 else [1, 10, 30, 100]
        tick_positions = self._apply_box_cox(np.array(tick_values, dtype=np.float64))
        scale_label = SCALE_LABELS.get(self.power, f"to the power {self.power:.2f}")
        scatter_panel = Panel(
            [points(fit.x, fit.y, link="rows"), make_fit_line(fit, TEMPERATURE_LIMITS)],
            TEMPERATURE_LIMITS,
            limits(fit.y, fit.fitted),
            title=f"Ozone {scale_label}",
            xlabel="temperature (°F)",
            ylabel="ozone (ppb)",
            yticks=dict(zip(tick_positions, map(str, tick_values), strict=True)),
            height=320,
        )
        residuals = residual_panel(fit, fit.x, "temperature (°F)")
        residuals.title, residuals.xlim = "Residuals", TEMPERATURE_LIMITS
        skew = np.mean(fit.residuals**3) / fit.residuals.std() ** 3
        return Scene(
            [[scatter_panel, residuals]],
            {"Skew of the residuals (0 if symmetric)": number(skew, 2)},
        )


ozone_scale = OzoneScale
