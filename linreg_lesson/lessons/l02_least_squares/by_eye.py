"""Explorable: the principal axis, which a visual fit follows, against least squares."""

import ipywidgets
import numpy as np

from linreg_lesson.panels import make_fit_line
from linreg_lesson.scene import Mark, Panel, Scene, line, number, points, segments, vline

from .candidate import CandidateLine
from .line_fitting import LineFittingExplorable

GAP_MODES = ("hidden", "vertical", "perpendicular")
AXIS_LIMITS = (-3.2, 3.2)


class ByEye(LineFittingExplorable):
    """Lay a line through a cloud by eye, then measure it by vertical or perpendicular gaps."""

    def __init__(self, *, gaps: str = "hidden", reveal: bool = False) -> None:
        if gaps not in GAP_MODES:
            raise ValueError(f"gaps must be one of {GAP_MODES}, not {gaps!r}.")
        # A golden-angle spiral covers a bivariate normal more evenly than a random sample.
        k = np.arange(120) + 0.5
        spiral = np.sqrt(-2 * np.log(1 - 0.95 * k / 120)) * np.exp(1j * np.pi * (3 - 5**0.5) * k)
        x, y = spiral.real, 0.6 * spiral.real + 0.8 * spiral.imag
        super().__init__(1.1 * (x - x.mean()) / x.std(), 1.1 * (y - y.mean()) / y.std())
        self.line = CandidateLine(0.0, 0.0, 0.0, AXIS_LIMITS, AXIS_LIMITS, handle_offset=0.42)
        self.gaps, self.reveal = gaps, reveal
        run, rise = np.linalg.eigh(np.cov(self.x, self.y)).eigenvectors[:, -1]
        self.axis_slope = float(rise / run)

    def controls(self) -> list[ipywidgets.Widget]:
        return [
            self.choice("gaps", "Gaps", GAP_MODES),
            self.toggle("reveal", "Show the two best lines"),
            self.reset_button("line"),
        ]

    def scene(self) -> Scene:
        x, y, e, slope = self.x, self.y, self.residuals, self.line.slope
        distance_ratio = 1 + slope**2  # (vertical distance / perpendicular distance)²
        readouts, background = {"Your slope": number(slope, 2)}, []
        if self.gaps != "hidden":
            is_vertical = self.gaps == "vertical"
            foot_x = x if is_vertical else x + slope * e / distance_ratio
            background.append(
                segments(x, y, foot_x, self.line.predict(foot_x), alpha=0.55, width=1)
            )
            total = np.sum(e**2) / (1 if is_vertical else distance_ratio)
            readouts[f"Sum of squared {self.gaps} gaps"] = number(total, 1)
        if self.reveal:
            background += self._make_reference_lines("principal axis", "least squares")
        data_panel = self.make_data_panel(background, "Lay the line along the cloud")
        data_panel.square, data_panel.height = True, 350
        return Scene([[data_panel, self._make_bin_means_panel()]], readouts)

    def _make_reference_lines(self, axis_label: str = "", fit_label: str = "") -> list[Mark]:
        axis = self.axis_slope * np.array(AXIS_LIMITS)
        return [
            line(AXIS_LIMITS, axis, "ink", dashed=True, width=2, label=axis_label),
            make_fit_line(self.fit, AXIS_LIMITS, label=fit_label),
        ]

    def _make_bin_means_panel(self) -> Panel:
        edges, marks = np.linspace(-2.5, 2.5, 6), [points(self.x, self.y, alpha=0.3)]
        if self.reveal:
            bin_index = np.digitize(self.x, edges[1:-1])
            means = [np.bincount(bin_index, v) / np.bincount(bin_index) for v in (self.x, self.y)]
            marks += [
                vline(edges[1:-1], width=1),
                *self._make_reference_lines(),
                points(means[0], means[1], "ink", shape="diamond", size=7, label="strip's mean"),
            ]
        marks.insert(1, self.line.make_marks(label="")[0])
        title = "Does it predict y from x?"
        return Panel(
            marks, AXIS_LIMITS, AXIS_LIMITS, title=title, xlabel="x", ylabel="y", square=True
        )


by_eye = ByEye
