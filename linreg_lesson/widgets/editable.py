"""The base of every explorable whose data can be dragged, added to and removed."""

from abc import abstractmethod
from collections import deque
from collections.abc import Mapping
from copy import copy
from typing import Unpack

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from ..regression import Fit, FitError, ols
from ..scene import Array, Limits, Mark, Scene, limits, points
from ..scene.marks import Style
from .base import Explorable
from .pairs import fit_line

MAX_POINTS = 50_000
USER_DATA_PRESET = "Starting data"
TOO_FEW_POINTS_MESSAGES = {
    0: "No points are left. Click to add two, or undo.",
    1: "One point cannot fix a line. Click to add another, or undo.",
}
CONSTANT_X_MESSAGE = (
    "Every point has the same x, so no slope fits better than any other. "
    "Drag a point sideways, or undo."
)


class EditablePoints(Explorable):
    """Subclasses write `fitted_scene`, and draw the data with `data_points`.

    `x` and `y` are read-only arrays that are replaced, never mutated, so a reference taken before
    a drag keeps its values. Assign to them, or call `set_points`, to update the scene.
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        presets: Mapping[str, tuple[ArrayLike, ArrayLike]] | None = None,
        xlim: Limits | None = None,
        ylim: Limits | None = None,
    ) -> None:
        self.presets = dict(presets or {})
        self._initial_fit = fit_line(x, y, MAX_POINTS)
        self._fixed_limits = xlim, ylim
        self._history: deque[dict[str, object]] = deque(maxlen=100)
        matching_names = (name for name, (px, py) in self.presets.items() if px is x and py is y)
        self._initial_preset = next(matching_names, USER_DATA_PRESET)
        self._load_fit(self._initial_fit, self._initial_preset)

    @property
    def x(self) -> Array:
        return self._x

    @x.setter
    def x(self, values: ArrayLike) -> None:
        self.set_points(values, self._y)

    @property
    def y(self) -> Array:
        return self._y

    @y.setter
    def y(self, values: ArrayLike) -> None:
        self.set_points(self._x, values)

    @property
    def fit(self) -> Fit:
        """The least-squares fit of the current points."""
        return ols(self._x, self._y)

    @property
    def preset(self) -> str:
        return self._preset

    @preset.setter
    def preset(self, name: str) -> None:
        is_initial = name == self._initial_preset
        fit = self._initial_fit if is_initial else fit_line(*self.presets[name], MAX_POINTS)
        self.save_undo_state()
        self._load_fit(fit, name)

    def set_points(self, x: ArrayLike, y: ArrayLike) -> None:
        fit = fit_line(x, y, MAX_POINTS)
        self.save_undo_state()
        self._load_fit(fit, self._preset)
        self.refresh()

    def _load_fit(self, fit: Fit, preset: str) -> None:
        self.original, self._preset = fit, preset
        self._store_points(*_copy_points(fit))
        self.xlim = self._fixed_limits[0] or limits(self._x, pad=0.14)
        self.ylim = self._fixed_limits[1] or limits(self._y, pad=0.25)

    def _store_points(self, x: Array, y: Array) -> None:
        x.flags.writeable = y.flags.writeable = False
        self._x, self._y = x, y

    def scene(self) -> Scene:
        try:
            fit = self.fit
        except FitError:
            return self._build_unfitted_scene(
                TOO_FEW_POINTS_MESSAGES.get(len(self._x), CONSTANT_X_MESSAGE)
            )
        scene = self.fitted_scene(fit)
        scene.message = " ".join(filter(None, [*self.original.notes, scene.message]))
        return scene

    def _build_unfitted_scene(self, message: str) -> Scene:
        """Return the original fit's panels with only the points, so that the layout is stable."""
        original_state = copy(self)
        original_state._store_points(*_copy_points(self.original))
        scene = original_state.fitted_scene(self.original)
        for panel in scene.panels:
            panel.marks = [
                self.data_points() for m in panel.marks if m.drag == original_state.move_point
            ]
            panel.add = self.add_point if panel.add == original_state.add_point else None
        return Scene(scene.rows, dict.fromkeys(scene.readouts, "–"), message)

    @abstractmethod
    def fitted_scene(self, fit: Fit) -> Scene:
        """Return the scene for `fit`. Called only when the points can be fitted."""

    def data_points(self, **style: Unpack[Style]) -> Mark:
        """Return the points as a draggable mark. Pass `add=self.add_point` to its panel."""
        style.setdefault("link", "rows")
        return points(self._x, self._y, drag=self.move_point, remove=self.remove_point, **style)

    def move_point(self, index: int, x: float, y: float) -> None:
        xs, ys = self._x.copy(), self._y.copy()
        xs[index], ys[index] = x, y
        # A pointer cannot align points exactly, so snap x values within 1% of the axis span.
        if np.ptp(xs) < 0.01 * min(self.xlim[1] - self.xlim[0], 2 * np.ptp(self.original.x)):
            xs[:] = xs[index - 1]
        self._store_points(xs, ys)

    def add_point(self, x: float, y: float) -> None:
        self._store_points(np.append(self._x, x), np.append(self._y, y))

    def remove_point(self, index: int) -> None:
        self._store_points(np.delete(self._x, index), np.delete(self._y, index))

    def save_undo_state(self) -> None:
        names = ("_x", "_y", "_preset", "original", "xlim", "ylim")
        self._history.append({name: getattr(self, name) for name in names})

    def undo(self) -> None:
        if self._history:
            vars(self).update(self._history.pop())
        self.refresh()

    def reset(self) -> None:
        self.preset = self._initial_preset
        self.reset_controls()
        self.refresh()

    def controls(self) -> list[ipywidgets.Widget]:
        names = list(dict.fromkeys([self._initial_preset, *self.presets]))
        menu = [self.choice("preset", "Data", names)] if len(names) > 1 else []
        return [*menu, self.button("Undo", self.undo), self.button("Reset", self.reset)]


def _copy_points(fit: Fit) -> tuple[Array, Array]:
    return np.array(fit.x).ravel(), np.array(fit.y)
