"""Formatting of regression results as text and HTML. The caller computes every value."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from ..notation import format_compact, format_predictor_label, format_terms, to_printable
from .base import Floats

NO_INTERCEPT_CAVEAT = (
    "With no intercept, R² is uncentred: it measures y from 0, not from its mean. "
    "Do not compare it with the R² of a fit that has one."
)
GLS_CAVEAT = (
    "s and R² describe the whitened data, and s depends on the scale of cov. "
    "Do not compare them with those of an OLS fit."
)
CONSTANT_RESPONSE_CAVEAT = "{y_name} does not vary, so there is nothing to explain and R² is NaN."
ZERO_DF_CAVEAT = (
    "There are as many coefficients as points, so the fit passes through them all and "
    "says nothing about the noise: s², standard errors, t, p, intervals, the "
    "log-likelihood and Cook's distances are NaN."
)
PERFECT_FIT_CAVEAT = (
    "The fit is perfect, so there is no noise to compare anything with: t, p, the "
    "log-likelihood, standardised residuals and Cook's distances are NaN."
)
UNIT_LEVERAGE_CAVEAT = (
    "A row with leverage 1 settles a coefficient by itself, so the fit must pass through "
    "it. Its standardised residual and Cook's distance are NaN."
)
FLOAT_RANGE_CAVEAT = (
    "Some sums of squares or variances are too large or too small for a float, so they "
    "are NaN. Change the units to see them. The table is not affected."
)


@dataclass(frozen=True)
class Report:
    """A `title`, a `table` whose first row is the header, and `notes` displayed below it."""

    title: str
    table: Sequence[Sequence[str]]
    notes: Sequence[str]

    def __repr__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.table, strict=True)]
        rows = [
            "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
            for name, *cells in self.table
        ]
        return to_printable("\n".join([self.title, *rows, *self.notes]))

    def _repr_html_(self) -> str:
        parts = [f"<p><strong>{escape(self.title)}</strong></p>"]
        if self.table:
            header, *body = [[escape(cell) for cell in row] for row in self.table]
            parts += ['<table style="margin-left:0"><thead><tr>']
            parts += [f'<th scope="col">{cell}</th>' for cell in header]
            parts += ["</tr></thead><tbody>"]
            for name, *cells in body:
                parts += [f'<tr><th scope="row">{name}</th>', *(f"<td>{c}</td>" for c in cells)]
                parts += ["</tr>"]
            parts += ["</tbody></table>"]
        parts += [f"<p>{escape(note)}</p>" for note in self.notes]
        # The classes stop MathJax from reading "$ per $1000" as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def format_equation(
    coef: Floats,
    names: Sequence[str],
    origins: Sequence[np.datetime64 | None],
    has_intercept: bool,
    digits: int,
) -> str:
    """Return "ŷ = …". `names` and `origins` have one entry per predictor."""
    labels = [
        name if origin is None else f"({format_predictor_label(name, origin)})"
        for name, origin in zip(names, origins, strict=True)
    ]
    terms = list(zip(coef.tolist(), [""] * has_intercept + labels, strict=True))
    return f"ŷ = {format_terms(terms, digits)}"


def format_coefficient_table(
    names: Sequence[str],
    coef: Floats,
    stderr: Floats,
    t: Floats,
    p: Floats,
    intervals: Floats,
    level: float,
) -> list[list[str]]:
    """Return a header row, then one row of cells for each of `names`."""
    table = [["", "estimate", "std. error", "t", "p", f"{100 * level:g}% interval"]]
    for j, name in enumerate(names):
        cells = [_format_value(column[j]) for column in (coef, stderr, t)]
        p_value = "< 0.0001" if p[j] < 1e-4 else _format_value(p[j], 2)
        table.append([name, *cells, p_value, " to ".join(map(_format_value, intervals[j]))])
    return table


def format_statistics(
    n: int, df: int, s: float, r2: float, loglik: float, has_intercept: bool, method: str
) -> str:
    r2_prefix = ("" if has_intercept else "uncentred ") + ("" if method == "OLS" else "whitened ")
    return (
        f"n = {n:,}, df = {df:,}, s = {_format_value(s)}, "
        f"{r2_prefix}R² = {_format_value(r2)}, log-likelihood = {_format_value(loglik, 5)}"
    )


def _format_value(value: float, digits: int = 4) -> str:
    return "NaN" if math.isnan(value) else format_compact(value, digits)
