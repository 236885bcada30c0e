"""Three species of penguin under one line, parallel lines or a line each."""

from functools import partial

import ipywidgets
import numpy as np

from linreg_lesson.datasets import penguins
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import (
    Array,
    Mark,
    Panel,
    Scene,
    handle,
    line,
    number,
    points,
    segments,
    vline,
)
from linreg_lesson.widgets.base import Explorable

from .species import LABELS, SPECIES

MODELS = {"one line": "one", "parallel lines": "parallel", "a line each": "each"}
DRAG_MODES = {"moves a species": "move", "turns a species": "turn", "moves one penguin": "point"}
# response: its predictor, the limits of x, y and the slope, and the slope's unit and decimals
VIEWS = {
    "bill_depth": ("bill_length", (28, 63), (11, 24), (-0.45, 0.45), "mm per mm", 3),
    "mass": ("flipper", (165, 240), (2200, 6800), (-10, 80), "g per mm", 1),
}


class GroupLines(Explorable):
    """Move or turn a whole species, or move one penguin, under three models.

    response: "bill_depth" (on bill length) or "mass" (on flipper length).
    model: "one", "parallel" or "each". dragging: "move", "turn" or "point".
    """

    def __init__(
        self, response: str = "bill_depth", model: str = "one", dragging: str = "move"
    ) -> None:
        allowed = [list(VIEWS), list(MODELS.values()), list(DRAG_MODES.values())]
        for value, options in zip((response, model, dragging), allowed, strict=True):
            if value not in options:
                raise ValueError(f"{value!r} is not one of {options}.")
        self.response, self.model, self.dragging = response, model, dragging
        self._predictor, self._xlim, self._ylim, *_ = VIEWS[response]
        table = penguins()
        self.x, self.y = (np.array(table[name], float) for name in (self._predictor, response))
        self._species_masks = np.array([table["species"] == name for name in SPECIES])
        self._handle_offset = 0.16 * (self._xlim[1] - self._xlim[0])  # centroid to rotation handle

    def _fit_model(self, model: str) -> Fit:
        """Fit `model`, with the slopes last so that each has its own standard error."""
        slope_columns = self._species_masks * self.x if model == "each" else [self.x]
        indicators = self._species_masks[1:] if model != "one" else ()
        return ols(np.column_stack([*indicators, *slope_columns]), self.y)

    @property
    def fit(self) -> Fit:
        return self._fit_model(self.model)

    def _extract_slope_terms(self, values: Array) -> Array:
        """Return each species' slope entry from `values`, which has one per coefficient."""
        return np.broadcast_to(values[-3 if self.model == "each" else -1 :], 3)

    def _compute_group_means(self, values: Array) -> Array:
        return np.array([values[rows].mean() for rows in self._species_masks])

    def _compute_rotation_handle_y(self) -> Array:
        slopes = self._fit_model("each").coef[-3:]
        heights: Array = self._compute_group_means(self.y) + self._handle_offset * slopes
        return heights

    def move_species(self, index: int, x: float, y: float) -> None:
        rows = self._species_masks[index]
        # The margins keep the species and its rotation handle in the panel.
        offset = self._handle_offset
        x = min(max(x, self._xlim[0] + offset), self._xlim[1] - 1.1 * offset)
        self.x[rows] += x - self.x[rows].mean()
        self.y[rows] += y - self.y[rows].mean()

    def rotate_species(self, index: int, x: float, y: float) -> None:
        rows, dy = self._species_masks[index], y - self._compute_rotation_handle_y()[index]
        self.y[rows] += dy / self._handle_offset * (self.x[rows] - self.x[rows].mean())

    def move_penguin(self, rows: Array, index: int, x: float, y: float) -> None:
        row = np.flatnonzero(rows)[index]
        self.x[row], self.y[row] = x, y

    def controls(self) -> list[ipywidgets.Widget]:
        menus = [
            self.choice("model", "Model", MODELS),
            self.choice("dragging", "A drag", DRAG_MODES),
        ]
        return [*menus, self.reset_button("x", "y")]

    def _make_scatter_marks(self, fit: Fit) -> list[Mark]:
        marks = []
        for (name, (role, shape)), rows in zip(SPECIES.items(), self._species_masks, strict=True):
            drag = partial(self.move_penguin, rows) if self.dragging == "point" else None
            xy = self.x[rows], self.y[rows]
            marks.append(points(*xy, role, drag=drag, shape=shape, size=3.2, alpha=0.5, label=name))
        lines = [
            (rows, role)
            for rows, (role, _) in zip(self._species_masks, SPECIES.values(), strict=True)
        ]
        if self.model == "one":
            lines = [(self._species_masks.any(axis=0), "fit")]
        for rows, role in lines:
            ends = [self.x[rows].argmin(), self.x[rows].argmax()]
            marks.append(line(self.x[rows][ends], fit.fitted[rows][ends], role, width=3.5))
        centre_x, centre_y = self._compute_group_means(self.x), self._compute_group_means(self.y)
        if self.dragging == "move":
            marks.append(handle(centre_x, centre_y, self.move_species))
        elif self.dragging == "turn":
            handle_xy = centre_x + self._handle_offset, self._compute_rotation_handle_y()
            marks.append(segments(centre_x, centre_y, *handle_xy, "guess", dashed=True))
            marks.append(handle(*handle_xy, self.rotate_species, along="y"))
        return marks

    def scene(self) -> Scene:
        fit, (*_, slope_limits, unit, decimals) = self.fit, VIEWS[self.response]
        slopes = self._extract_slope_terms(fit.coef)
        margins = 2 * self._extract_slope_terms(fit.stderr)
        model = next(label for label, name in MODELS.items() if name == self.model)
        scatter_panel = Panel(
            self._make_scatter_marks(fit),
            self._xlim,
            self._ylim,
            title=f"Three species, {model}",
            xlabel=LABELS[self._predictor],
            ylabel=LABELS[self.response],
            height=360,
            share=1.6,
        )
        xlim = (
            min(slope_limits[0], *(slopes - 1.5 * margins)),
            max(slope_limits[1], *(slopes + 1.5 * margins)),
        )
        marks = [vline(0)]
        for index, (role, _) in enumerate(SPECIES.values()):
            slope, margin = slopes[index], margins[index]
            marks += [
                segments(slope - margin, -index, slope + margin, -index, role, width=3),
                points(slope, -index, role, size=5),
            ]
        yticks = {-float(index): name for index, name in enumerate(SPECIES)}
        slope_panel = Panel(
            marks,
            xlim,
            (-2.5, 0.5),
            title="Slope ± 2 SE",
            xlabel=f"slope ({unit})",
            yticks=yticks,
        )
        distinct_slopes = slopes if self.model == "each" else slopes[:1]
        slope_text = ", ".join(number(b, decimals) for b in distinct_slopes)
        readouts = {
            "Slopes" if len(distinct_slopes) > 1 else "Slope": slope_text,
            "Coefficients": str(len(fit.coef)),
            "Residual SD, s": number(fit.s2**0.5, digits=3),
        }
        return Scene([[scatter_panel, slope_panel]], readouts)


group_lines = GroupLines
