"""Fit the columns of any file, check the fit, and drag a suspicious point."""

import inspect
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING

import ipywidgets
import numpy as np

from linreg_lesson import panels
from linreg_lesson.notation import format_predictor_label
from linreg_lesson.paths import DATA
from linreg_lesson.regression import Fit, FitError, ols
from linreg_lesson.scene import Array, Mark, Panel, Role, Scene, line, number, points, share, text
from linreg_lesson.scene.marks import Shape
from linreg_lesson.tables import read_table
from linreg_lesson.widgets.editable import MAX_POINTS, USER_DATA_PRESET, EditablePoints

from .fit_spec import SCALES, FitSpec, format_scaled_name
from .picker import QUESTION_MENU_COUNT, Picker, rewrite_message_for_menus

if TYPE_CHECKING:
    import pandas as pd

DIAGNOSTIC_BY_LABEL = {
    "residuals": "residuals",
    "Q-Q": "qq",
    "influence": "influence",
    "row order": "acf",
}
# Above MAX_POINTS rows, the scene draws only a random sample and the most influential rows.
SAMPLE_SIZE = 5000
INFLUENTIAL_COUNT = 100
UNDO_ATTRIBUTES = [
    "_row_indices",
    "_drawn_indices",
    "_table_fit",
    "_covariates",
    "_axis_labels",
    "_row_labels",
    "_groups",
    "_line_numbers",
]
# With more groups than styles, each group gets a line but no colour or label.
GROUP_STYLES: list[tuple[Role, Shape]] = [
    ("data", "circle"),
    ("fit", "square"),
    ("truth", "cross"),
    ("residual", "ring"),
]


class OwnData(EditablePoints):
    """Pick a file in the notebook's folder and two of its columns, then drag or remove points.

    `w.table` is the file, `w.fit` the fit of the points as they are now, and `w.code` the lines
    that fit the file. Nothing done here changes the file.

    file, x, y: where to start. With no file, it starts on an example.
    x_scale, y_scale: "as it is", "log" or "sqrt".
    group: a column of groups, each of which gets its own intercept.
    also: further columns to use as predictors.
    Any other argument, such as sheet=, goes to `ll.read_table`.
    """

    def __init__(
        self,
        file: str | Path = DATA / "mammals.csv",
        x: str = "",
        y: str = "",
        *,
        x_scale: str = SCALES[0],
        y_scale: str = SCALES[0],
        group: str = "",
        also: Sequence[str] = (),
        **arguments: object,
    ) -> None:
        super().__init__([0, 1], [0, 1])  # Replaced as soon as a file can be fitted.
        # Raises TypeError for an unknown keyword.
        inspect.signature(read_table).bind(file, **arguments)
        also = (also,) if isinstance(also, str) else tuple(also)
        self.check, self._initial_arguments = "residuals", {Path(file): arguments}
        self._picker = Picker(FitSpec(Path(file), arguments, x, y, x_scale, y_scale, group, also))
        self._refit_table()

    @property
    def table(self) -> "pd.DataFrame | None":
        return self._picker.table

    @property
    def code(self) -> str:
        return self._picker.spec.generate_code(self.table)

    @property
    def fit(self) -> Fit:
        if self._error_message:
            raise FitError(self._error_message)
        if self._loaded_x is self._x:
            return self._table_fit
        if not self._covariates.size:
            return super().fit
        columns = dict(zip(self._table_fit.names, [self._x, *self._covariates.T], strict=True))
        return ols(columns, self._y)

    def select_options(self, **choices: object) -> None:
        """Set menu values and refit, as in select_options(x="flow", x_scale="log")."""
        self._picker.select_options(**choices)
        self._refit_table()
        self.refresh()

    def reload_file(self) -> None:
        """List the files again, and reread the current one with its initial arguments."""
        self.select_options(arguments=self._initial_arguments.get(self._picker.spec.file, {}))

    def reset(self) -> None:
        self.reset_controls()
        self.select_options()

    def _refit_table(self) -> None:
        self._history.clear()
        self._store_points(np.empty(0), np.empty(0))
        table, spec = self.table, self._picker.spec
        self._error_message = self._picker.describe_error(self._picker.error)
        if table is None:
            return
        try:
            fit = spec.fit_table(table)
        except FitError as error:
            self._error_message = self._picker.describe_error(error)
            return
        self._load_fit(fit, USER_DATA_PRESET)
        self._axis_labels = (
            _format_axis_label(table[spec.x], spec.x_scale),
            _format_axis_label(table[spec.y], spec.y_scale),
        )
        self._groups = table[spec.group].to_numpy() if spec.group else None
        text_columns = (
            column
            for _, column in table.items()
            if column.dtype.kind == "O" and isinstance(column[0], str)
        )
        self._row_labels = next(text_columns, None)
        self._line_numbers = getattr(table.index, "lines", None)

    def _load_fit(self, fit: Fit, preset: str) -> None:
        """Load the first predictor and y as the points. Other predictors are held fixed."""
        x = np.reshape(fit.x, (fit.n, -1))
        super()._load_fit(fit if x.shape[1] == 1 else ols(x[:, 0], fit.y), preset)
        self._table_fit, self._covariates = fit, x[:, 1:]
        self._axis_labels = fit.names[0], fit.y_name
        self._error_message, self._loaded_x = "", self._x
        self._row_labels = self._groups = self._line_numbers = None
        self._row_indices, self._drawn_indices = np.asarray(fit.rows), np.arange(fit.n)
        if fit.n > MAX_POINTS:
            sample = np.random.RandomState(0).choice(fit.n, SAMPLE_SIZE, replace=False)
            self._drawn_indices = np.union1d(
                sample, np.argsort(-fit.cooks_distance)[:INFLUENTIAL_COUNT]
            )

    def save_undo_state(self) -> None:
        super().save_undo_state()
        self._history[-1] |= {name: getattr(self, name) for name in UNDO_ATTRIBUTES}

    def move_point(self, index: int, x: float, y: float) -> None:
        super().move_point(int(self._drawn_indices[index]), x, y)

    def remove_point(self, index: int) -> None:
        point = int(self._drawn_indices[index])
        super().remove_point(point)
        self._row_indices = np.delete(self._row_indices, point)
        self._covariates = np.delete(self._covariates, point, 0)
        drawn = np.delete(self._drawn_indices, index)
        self._drawn_indices = drawn - (drawn > point)

    def controls(self) -> list[ipywidgets.Widget]:
        file, *menus = self._picker.create_menus(
            lambda choices: self._apply_change(lambda: self.select_options(**choices))
        )
        check = self.choice("check", "Check", list(DIAGNOSTIC_BY_LABEL))
        refresh = self.button("Refresh", self.reload_file)
        columns, questions = menus[:-QUESTION_MENU_COUNT], menus[-QUESTION_MENU_COUNT:]
        return [file, refresh, *columns, check, *super().controls(), *questions]

    def _update_controls(self) -> None:
        super()._update_controls()
        self._picker.update_menus()

    def scene(self) -> Scene:
        if self._error_message:
            marks = [text(0.5, 0.5, "No fit yet. The message below says why.")]
            empty = Panel(marks, (0, 1), (0, 1), xticks={}, yticks={}, height=90)
            return Scene([[empty]], message=self._error_message)
        return super().scene()

    def _build_unfitted_scene(self, message: str) -> Scene:
        """Replace `message`, which suggests clicking to add a point: this explorable adds none."""
        messages = {0: "No points are left.", 1: "One point cannot fix a line."}
        message = messages.get(len(self._x), "These points cannot fix a line.")
        panel = Panel([self._subsample_mark(self.data_points())], self.xlim, self.ylim)
        return Scene([[panel]], message=f"{message} Press Undo to go back.")

    def fitted_scene(self, fit: Fit) -> Scene:
        table_fit = self._table_fit
        marks = self._make_fit_lines(fit)
        coloured = any(mark.kind == "points" for mark in marks)
        marks.append(self.data_points(alpha=0) if coloured else self.data_points())
        if fit is not table_fit and not self._covariates.size:
            marks.insert(
                0, panels.make_fit_line(table_fit, self.xlim, "muted", dashed=True, label="before")
            )
        readouts = {"Slope": number(fit.coef[1]), "R²": share(fit.r2, 3), "n": f"{fit.n:,}"}
        if fit.df:
            readouts["Slope"] += f" (SE {number(fit.stderr[1])})"
        if np.isfinite(distance := fit.cooks_distance).any() and fit.n == len(self._row_indices):
            index = int(np.nanargmax(distance))
            position = self.x[index], self.y[index]
            marks.insert(
                0, points(*position, "ink", shape="diamond", size=11, label="most influential")
            )
            row = self._row_indices[index]
            location = (
                f"row {row}" if self._line_numbers is None else f"line {self._line_numbers[row]}"
            )
            label = "" if self._row_labels is None else f" ({str(self._row_labels[row])[:30]})"
            readouts["Most influential"] = (
                f"{location}{label}, Cook's distance {number(distance[index], 2)}"
            )
        main_panel = Panel(
            [self._subsample_mark(mark) for mark in marks],
            self.xlim,
            self.ylim,
            title="Drag a point, or double-click to remove it",
            xlabel=format_predictor_label(self._axis_labels[0], table_fit.origins[0]),
            ylabel=self._axis_labels[1],
            share=1.5,
        )
        diagnostic_panel = panels.DIAGNOSTICS[DIAGNOSTIC_BY_LABEL[self.check]](fit)
        diagnostic_panel.marks = [self._subsample_mark(mark) for mark in diagnostic_panel.marks]
        return Scene([[main_panel, diagnostic_panel]], readouts, " ".join(self._collect_notes(fit)))

    def _make_fit_lines(self, fit: Fit) -> list[Mark]:
        """Return one line per group, with the other predictors at that group's means."""
        if not self._covariates.size:
            return [panels.make_fit_line(fit, self.xlim, label="fitted line")]
        offsets = self.y - fit.coef[1] * self.x
        if self._groups is None:
            x_range: Array = np.array(self.xlim)
            return [line(x_range, offsets.mean() + fit.coef[1] * x_range, label="fitted line")]
        groups, marks = self._groups[self._row_indices], []
        names = list(dict.fromkeys(groups.tolist()))
        for name, (role, shape) in zip(names, cycle(GROUP_STYLES)):
            in_group, is_labelled = groups == name, len(names) <= len(GROUP_STYLES)
            x_range = np.array([self.x[in_group].min(), self.x[in_group].max()])
            marks.append(
                line(
                    x_range,
                    offsets[in_group].mean() + fit.coef[1] * x_range,
                    role if is_labelled else "fit",
                    dashed=False,
                )
            )
            drawn = self._drawn_indices[in_group[self._drawn_indices]]
            if is_labelled:
                label = str(name).removesuffix(".0")[:20]
                marks.append(points(self.x[drawn], self.y[drawn], role, shape=shape, label=label))
        return marks

    def _subsample_mark(self, mark: Mark) -> Mark:
        """Return `mark` restricted to `_drawn_indices`, if it has one element per row."""
        if mark.style.get("link") != "rows" or len(self._drawn_indices) == mark.x.size:
            return mark
        return replace(mark, x=mark.x[self._drawn_indices], y=mark.y[self._drawn_indices])

    def _collect_notes(self, fit: Fit) -> list[str]:
        notes = [] if self.table is None else self.table.attrs["notes"]
        notes = list(map(rewrite_message_for_menus, notes))
        if self._covariates.size:
            covariates = ", ".join(self._picker.spec.columns[2:])
            notes += [
                *self._table_fit.notes,
                f"The slope compares rows that are alike in {covariates}.",
            ]
        if len(self._drawn_indices) < fit.n:
            notes.append(
                f"The fit and its numbers use all {fit.n:,} rows. The plots show {SAMPLE_SIZE:,} "
                f"of them at random, and the {INFLUENTIAL_COUNT} most influential."
            )
        return notes


def _format_axis_label(column: "pd.Series", scale: str) -> str:
    unit = ", in days" if column.dtype.kind == "m" else ""
    return format_scaled_name(str(column.name), scale) + unit


own_data = OwnData
