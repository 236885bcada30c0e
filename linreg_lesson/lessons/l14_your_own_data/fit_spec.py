"""A specification of a fit (file, columns and scales), and the code that reproduces it."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from linreg_lesson.paths import DATA
from linreg_lesson.regression import Fit, FitError, ols
from linreg_lesson.regression.base import RowsLeftOutWarning
from linreg_lesson.regression.inputs.columns import as_floats, describe_row, is_numeral
from linreg_lesson.regression.inputs.naming import get_column

if TYPE_CHECKING:
    import pandas as pd

SCALES = ("as it is", "log", "sqrt")  # After the first, the names of NumPy's functions.


@dataclass(frozen=True)
class FitSpec:
    file: Path
    arguments: dict[str, Any] = field(default_factory=dict)  # Keyword arguments of read_table.
    x: str = ""
    y: str = ""
    x_scale: str = SCALES[0]
    y_scale: str = SCALES[0]
    group: str = ""
    also: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not {self.x_scale, self.y_scale} <= set(SCALES):
            raise ValueError(f"A scale must be one of {SCALES}.")

    @property
    def columns(self) -> list[str]:
        return [self.y, self.x, *self.also, *filter(None, [self.group])]

    def fit_table(self, table: pd.DataFrame) -> Fit:
        for name in self.columns:
            get_column(table, name)
            if self.columns.count(name) > 1:
                raise FitError(f"{name} is chosen twice. A column cannot explain itself.")
        table = table[self.columns].astype(
            dict.fromkeys(self._find_zero_padded_columns(table), float)
        )
        x, y = (
            _scale_column(table[self.x], self.x_scale),
            _scale_column(table[self.y], self.y_scale),
        )
        # The fit's notes already report the dropped rows, and the scene shows them.
        with warnings.catch_warnings(action="ignore", category=RowsLeftOutWarning):
            if len(self.columns) == 2:
                return ols(x, y)
            if x.dtype.kind not in "mM":
                # Raises on text, which a formula would treat as categorical.
                as_floats(x, self.x)
            names, formula = self._build_formula()
            return ols(formula, data=table.rename(columns=names))

    def generate_code(self, table: pd.DataFrame | None) -> str:
        """Return source code that reproduces the fit. Every name is quoted with repr.

        Its variables start with `my_`, so that pasting it into a lesson overwrites none there.
        """
        is_bundled, uses_formula = self.file.parent == DATA, len(self.columns) > 2
        path = f"DATA / {self.file.name!r}" if is_bundled else repr(self.file.as_posix())
        arguments = "".join(f", {name}={value!r}" for name, value in self.arguments.items())
        is_scaled = {self.x_scale, self.y_scale} != {SCALES[0]}
        lines = ["import numpy as np"] if is_scaled and not uses_formula else []
        lines += ["import linreg_lesson as ll"]
        lines += ["from linreg_lesson.paths import DATA"] if is_bundled else []
        lines += ["", f"my_table = ll.read_table({path}{arguments})"]
        for name in [] if table is None else self._find_zero_padded_columns(table):
            lines += [f"my_table[{name!r}] = my_table[{name!r}].astype(float)"]
        if uses_formula:
            names, formula = self._build_formula()
            lines += [f"my_names = {names!r}"]
            lines += ["my_data = my_table[list(my_names)].rename(columns=my_names)"]
            lines += [f"my_fit = ll.ols({formula!r}, data=my_data)"]
            return "\n".join([*lines, "my_fit.summary()"])
        for variable, name, scale in (("x", self.x, self.x_scale), ("y", self.y, self.y_scale)):
            column = f"my_table[{name!r}]"
            if scale != SCALES[0]:
                column = f"np.{scale}({column}).rename({format_scaled_name(name, scale)!r})"
            lines += [f"my_{variable} = {column}"]
        return "\n".join([*lines, "my_fit = ll.ols(my_x, my_y)", "my_fit.summary()"])

    def _build_formula(self) -> tuple[dict[str, str], str]:
        """Return {column name: identifier}, and the formula over those identifiers."""
        from linreg_lesson.regression.inputs.formula_text import to_formula_names

        names = to_formula_names(self.columns)
        y, x = (
            names[name] if scale == SCALES[0] else f"{scale}({names[name]})"
            for name, scale in ((self.y, self.y_scale), (self.x, self.x_scale))
        )
        terms = [x, *(names[name] for name in self.also)]
        terms += [f"C({names[self.group]})"] if self.group else []
        return names, f"{y} ~ {' + '.join(terms)}"

    def _find_zero_padded_columns(self, table: pd.DataFrame) -> list[str]:
        """Return the selected numeric variables that were read as identifiers, such as 001, 002."""
        columns = (table[name] for name in (self.y, self.x, *self.also) if name in table)
        text_columns = (column.dropna() for column in columns if column.dtype.kind == "O")
        return [str(column.name) for column in text_columns if all(map(is_numeral, column))]


def format_scaled_name(name: str, scale: str) -> str:
    return name if scale == SCALES[0] else f"{scale} {name}"


def _scale_column(column: pd.Series, scale: str) -> pd.Series:
    if scale == SCALES[0]:
        return column
    name = str(column.name)
    if column.dtype.kind in "mM":
        raise FitError(f"{name} holds dates or times, which have no {scale}. Choose another scale.")
    values = as_floats(column, name)
    # NumPy would return NaN for these, and the fit would drop them as missing.
    for index in np.flatnonzero(values <= 0 if scale == "log" else values < 0)[:1]:
        raise FitError(
            f"{name} is {values[index]:g} in {describe_row(index, column.index)}, "
            f"which has no {scale}. Choose another scale."
        )
    scaled: pd.Series = getattr(np, scale)(column.astype(float))
    return scaled.rename(format_scaled_name(name, scale))
