"""Explorable: draggable points with linked diagnostic plots."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from linreg_lesson.notation import format_equation
from linreg_lesson.panels import DIAGNOSTICS, acf_panel, make_fit_line
from linreg_lesson.regression import Fit
from linreg_lesson.scene import Limits, Panel, Scene, share
from linreg_lesson.widgets.editable import EditablePoints
from linreg_lesson.widgets.pairs import validate_pairs

from .faults import FAULTS, simulate_faulty_sample

SEED = 203  # the fault-free sample from this seed shows no pattern in any panel


class Diagnose(EditablePoints):
    """Drag, add or remove points. Point at one, and it lights up in the other plots too.

    With no data it starts from a menu of samples, each with one thing wrong.

    panels: any of "residuals", "qq", "acf" and "influence". If x starts out sorted, as time does,
    the ACF takes the points in order of x. Otherwise it takes the rows in order.
    presets: names from that menu, or your own as {name: (x, y)}.
    """

    def __init__(
        self,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
        *,
        panels: Sequence[str] = tuple(DIAGNOSTICS),
        presets: Sequence[str] | Mapping[str, tuple[ArrayLike, ArrayLike]] | None = None,
        xlim: Limits | None = None,
        ylim: Limits | None = None,
    ) -> None:
        if not panels or not set(panels) <= set(DIAGNOSTICS):
            raise ValueError(f"panels must be a list drawn from {list(DIAGNOSTICS)}.")
        pairs = validate_pairs(x, y)
        if not (presets and isinstance(presets, Mapping)):
            z = np.random.RandomState(SEED).normal(size=50)
            presets = {
                name: simulate_faulty_sample(name, z)
                for name in presets or (() if pairs else FAULTS)
            }
        x, y = pairs or next(iter(presets.values()))
        super().__init__(x, y, presets=presets, xlim=xlim, ylim=ylim)
        self.panels = list(dict.fromkeys(panels))

    def fitted_scene(self, fit: Fit) -> Scene:
        data_panel = Panel(
            [make_fit_line(fit, self.xlim), self.data_points()],
            self.xlim,
            self.ylim,
            title="The data: drag a point",
            xlabel=self.original.names[0],
            ylabel=self.original.y_name,
            add=self.add_point,
        )
        all_panels = [data_panel, *(self._make_diagnostic_panel(name, fit) for name in self.panels)]
        rows = [all_panels] if len(all_panels) <= 3 else [all_panels[:2], all_panels[2:]]
        for panel in all_panels:
            panel.height = 320 if len(rows) == 1 else 195
        return Scene(rows, {"Line": format_equation(fit.intercept, fit.slope), "R²": share(fit.r2)})

    def _make_diagnostic_panel(self, name: str, fit: Fit) -> Panel:
        increments = np.diff(np.ravel(self.original.x))
        if name == "acf" and (increments.min() >= 0 or increments.max() <= 0):
            # The original x is monotonic, so sort by x to order added and dragged points too.
            order = np.argsort(self.x if increments.min() >= 0 else -self.x, kind="stable")
            return acf_panel(fit.residuals[order], order=f"order of {self.original.names[0]}")
        panel = DIAGNOSTICS[name](fit)
        if name in ("residuals", "qq"):
            # Reserve a margin, because the axis limits are frozen during a drag.
            margin = 0.25 * (self.ylim[1] - self.ylim[0])
            panel.ylim = min(panel.ylim[0], -margin), max(panel.ylim[1], margin)
        return panel


diagnose = Diagnose
