"""Construction of a Sample from a formula and a table, using formulaic."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..base import FitError, Floats, UserData, freeze_array
from .columns import as_array, describe_row, find_date_origin, to_days, to_numbers_or_times
from .formula_aliases import ALIAS, FORMULA_CONTEXT, Aliases
from .formula_terms import check_terms, evaluate_code, list_factors, translate_formula_errors
from .formula_text import ParsedFormula
from .labels import is_label_column
from .limits import MAX_MAGNITUDE, check_enough_rows
from .naming import get_column
from .points import broadcast_columns, read_column
from .sample import Sample, describe_time_unit, find_complete_rows, warn_dropped_rows

type Origins = dict[str, np.datetime64 | None]


def read_formula(text: str, data: UserData) -> Sample:
    input_table = _as_table(data)
    formula = ParsedFormula(text, input_table.columns)
    aliases, terms, labels = formula.aliases, formula.terms, input_table.index
    response, factors = "".join(list_factors(terms.lhs)), list_factors(terms.rhs)
    if response in factors:
        name = aliases.restore_text(response)
        raise FitError(f"{name} is on both sides of the ~, so it would be fitted to itself.")
    table, origins, notes = _read_columns(input_table, aliases, response, factors)
    context = _evaluate_cross_row_expressions(table, aliases)

    # Drop incomplete rows first, so that center(x) and the levels depend only on fitted rows.
    table = table[[a for a in _find_aliases([*factors, response]) if a in table]]
    is_complete, dropped_message = find_complete_rows(
        table.isna().to_numpy().T, list(map(aliases.restore_text, table.columns)), labels
    )
    row_indices = np.flatnonzero(is_complete)
    table = table.iloc[row_indices].reset_index(drop=True)
    check_enough_rows(len(table), 2, dropped_message)
    for alias in table.select_dtypes("category").columns:
        table[alias] = table[alias].cat.remove_unused_categories()
    check_terms(formula, table, context)
    with translate_formula_errors(aliases):
        y = evaluate_code(response, table, context)
    if (
        np.size(y) != len(table)
        or response.startswith("C(")
        or np.ravel(y).dtype.kind not in "biuf"
    ):
        raise FitError("The response, before the ~, must be one column of numbers.")
    intercept = "1" in map(str, terms.rhs)
    with translate_formula_errors(aliases):
        x = terms.rhs.get_model_matrix(table, context=context, na_action="ignore")
        matrix = np.vstack([x.to_numpy(float).T[intercept:], np.ravel(y)]).copy("C")
    names = [aliases.restore_text(name) for name in (*x.columns[intercept:], response)]
    check_enough_rows(len(table), x.shape[1], dropped_message)
    _check_terms_finite(matrix, names, labels, row_indices)
    probe_rows = table.loc[[0, len(table) - 1], [a for a in _find_aliases(factors) if a in table]]
    return Sample(
        table=freeze_array(matrix),
        input_row_count=len(input_table),
        row_indices=row_indices,
        labels=labels,
        names=tuple(names[:-1]),
        y_name=names[-1],
        has_column_names=True,
        origins=tuple(origins.get(name) for name in names[:-1]),
        notes=(*warn_dropped_rows(dropped_message), *notes),
        intercept=intercept,
        design=FormulaDesign(
            x.model_spec, aliases, context, names[:-1], origins, probe_rows, matrix[:-1, [0, -1]].T
        ),
    )


def _find_aliases(codes: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(ALIAS.findall(" ".join(codes))))


def _read_columns(
    input_table: pd.DataFrame, aliases: Aliases, response: str, factors: Sequence[str]
) -> tuple[pd.DataFrame, Origins, list[str]]:
    """Return the formula's columns by alias, as floats or categories, and their time units."""
    code = "\n".join([*factors, response, *aliases.expressions.values()])
    outside_c = re.sub(rf"\bC\({ALIAS.pattern}[,)]", "", code)
    # An explicit comparison or string method does not turn a column into groups implicitly.
    non_text = re.sub(
        rf"""{ALIAS.pattern}( [=!]= ['"]|\.(str|isin|map|replace)\b)""", "", outside_c
    )
    columns, origins, notes = {}, {}, []
    for alias in filter(aliases.names.__contains__, _find_aliases([code])):
        name, labels = aliases.names[alias], input_table.index
        values = get_column(input_table, name)
        if alias not in outside_c or (
            alias != response and is_label_column(values, name, labels, alias not in non_text)
        ):
            columns[alias] = values.astype("category").array
            continue
        array = to_numbers_or_times(as_array(values, name), name, labels)
        if array.dtype.kind != "f":
            origins[name] = find_date_origin(array)
            notes.append(describe_time_unit(name, origins[name], is_response=alias in response))
        columns[alias] = to_days(array, origins.get(name))
    return pd.DataFrame(columns), origins, notes


def _evaluate_cross_row_expressions(table: pd.DataFrame, aliases: Aliases) -> dict[str, Any]:
    """Add each expression like x.diff() to `table`. Return a context with those like x.mean().

    The former are evaluated on all rows, so that a difference never spans a dropped row.
    """
    context, input_aliases = dict(FORMULA_CONTEXT), table.columns
    for alias, code in aliases.expressions.items():
        # Raise on log(-1), whose NaN would otherwise be dropped as a missing value.
        with translate_formula_errors(aliases), np.errstate(invalid="raise"):
            if np.shape(value := evaluate_code(code, table, context))[:1] == (len(table),):
                table[alias] = value
            else:
                context[alias] = evaluate_code(code, table[input_aliases].dropna(), context)
    return context


@dataclass
class FormulaDesign:
    """Evaluates a formula's predictors on new rows, with the fit's transformations and levels."""

    spec: Any
    aliases: Aliases
    context: Mapping[str, Any]
    names: Sequence[str]
    origins: Origins
    # The sample's first and last rows, and their predictors. Evaluating them again beside new rows
    # detects lost state: formulaic keeps it for only one of two identical calls in a factor.
    probe_rows: pd.DataFrame
    probe_predictors: Floats

    @property
    def column_names(self) -> list[str]:
        return list(map(self.aliases.restore_text, self.probe_rows.columns))

    def __call__(self, x_new: UserData) -> Floats:
        raw_names, aliases = self.column_names, list(self.probe_rows.columns)
        for alias in filter(self.aliases.expressions.__contains__, aliases):
            raise FitError(
                f"{self.aliases.restore_text(alias)} may depend on the other rows, so it cannot be "
                "evaluated on new ones. Make it a column of the table, and fit that column."
            )
        if not raw_names:
            return np.empty((len(x_new), 0))
        is_one_column = isinstance(x_new, pd.Series) and not any(
            name in x_new for name in raw_names
        )
        if is_one_column or not hasattr(x_new, "keys"):
            if len(raw_names) > 1:
                raise FitError(f"Give the new rows as a table or a dict of {', '.join(raw_names)}.")
            x_new = {raw_names[0]: x_new}
        columns = broadcast_columns([self._read_column(x_new, alias) for alias in aliases])
        rows = pd.DataFrame({alias: c.ravel() for alias, c in zip(aliases, columns, strict=True)})
        complete_indices = np.flatnonzero(rows.notna().all(axis=1))
        points = np.full((len(rows), len(self.names)), np.nan)
        points[complete_indices] = self._evaluate_terms(
            rows.iloc[complete_indices].astype(self.probe_rows.dtypes.to_dict())
        )
        _check_terms_finite(points[complete_indices].T, self.names, None, complete_indices)
        return points.reshape(*columns[0].shape, len(self.names))

    def _evaluate_terms(self, rows: pd.DataFrame) -> Floats:
        with translate_formula_errors(self.aliases):
            combined = pd.concat([self.probe_rows, rows], ignore_index=True)
            terms = self.spec.get_model_matrix(combined, context=self.context)
            matrix: Floats = terms.to_numpy(float)
        actual, points = np.split(matrix[:, matrix.shape[1] - len(self.names) :], [2])
        expected = self.probe_predictors
        if not np.allclose(actual, expected, rtol=1e-9, atol=1e-12 * abs(expected).max()):
            raise FitError(
                "A term of the formula depends on the other rows, so it cannot be evaluated on "
                "new ones. Make it a column of the table, and fit that column."
            )
        return points

    def _read_column(self, x_new: UserData, alias: str) -> UserData:
        values = get_column(x_new, name := self.aliases.names[alias])
        if not isinstance(dtype := self.probe_rows[alias].dtype, pd.CategoricalDtype):
            return read_column(values, name, self.origins.get(name))
        cells = np.asarray(values, dtype=object)
        for level in pd.unique(cells.ravel()):
            if not pd.isna(level) and level not in dtype.categories:
                known_levels = ", ".join(map(repr, dtype.categories.tolist()))
                raise FitError(f"The fit has seen no {name} of {level!r}. It knows {known_levels}.")
        return cells


def _as_table(data: UserData) -> pd.DataFrame:
    if not isinstance(data, pd.DataFrame | Mapping):
        raise FitError("data must be a table: a DataFrame, or a dict of columns.")
    try:
        return pd.DataFrame(data).rename(columns=str)
    except ValueError:
        raise FitError("The columns of data must be lists of the same length.") from None


def _check_terms_finite(
    matrix: Floats, names: Sequence[str], labels: UserData, rows: UserData
) -> None:
    for term_index, index in np.argwhere(~(abs(matrix) <= MAX_MAGNITUDE))[:1].tolist():
        row = describe_row(rows[index], labels)
        raise FitError(
            f"{names[term_index]} is {matrix[term_index, index]:g} in {row}. "
            "A log needs a positive number, and nothing can be divided by 0. Correct or remove "
            "that row, or choose another transformation."
        )
