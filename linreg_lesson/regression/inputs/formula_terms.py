"""Validation of a formula's factors and terms, before its design matrix is allocated."""

import math
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from formulaic.errors import DataMismatchWarning
from formulaic.transforms import TRANSFORMS
from formulaic.utils.stateful_transforms import stateful_eval

from ..base import FitError, UserData
from .formula_aliases import Aliases
from .formula_text import ParsedFormula, summarize_error
from .limits import MAX_PREDICTORS, check_formula_size, check_size


def evaluate_code(code: str, table: pd.DataFrame, context: Mapping[str, Any]) -> Any:
    return stateful_eval(code, {**TRANSFORMS, **context, **dict(table.items())}, None, None, None)


def list_factors(terms: Any) -> list[str]:
    """Return the code of each distinct factor in `terms`, other than the intercept."""
    return list(dict.fromkeys(f.expr for term in terms for f in term.factors if f.expr != "1"))


def check_terms(formula: ParsedFormula, table: pd.DataFrame, context: Mapping[str, Any]) -> None:
    """Raise FitError if the predictors exceed a limit, or an interaction has an empty cell."""
    restore_text = formula.aliases.restore_text
    groups: dict[str, pd.Categorical[Any]] = {}
    covariates: dict[str, UserData] = {}  # the numeric factors of one column
    widths: dict[str, int] = {}  # columns per factor, without the baseline level
    for code in list_factors(formula.terms.rhs):
        with translate_formula_errors(formula.aliases):
            value = evaluate_code(code, table, context)
        values = getattr(value, "__wrapped__", value)
        if not isinstance(values, dict) and np.shape(values)[:1] != (len(table),):
            raise FitError(f"{restore_text(code)} must have one value for each row.")
        if code.startswith("C(") or (isinstance(values, pd.Series) and values.dtype.kind == "O"):
            groups[code] = pd.Categorical(values).remove_unused_categories()
            widths[code] = _count_levels(groups[code], restore_text(code)) - 1
        else:
            widths[code] = (
                len(values) if isinstance(values, dict) else np.size(values) // len(table)
            )
            if np.ndim(values) == 1:
                covariates[code] = values
    formula.check_nesting(groups)

    # A term spans its numeric factors times each subset of its categorical factors.
    terms, spans = [list_factors([term]) for term in formula.terms.rhs], set()
    for factors in terms:
        check_formula_size(math.prod(widths[code] + (code in groups) for code in factors) - 1)
        choices = [(code, "") if code in groups else (code,) for code in factors]
        spans |= {frozenset(filter(None, subset)) for subset in product(*choices)}
    predictor_count = sum(math.prod(map(widths.__getitem__, s)) for s in spans) - ([] in terms)
    check_formula_size(predictor_count)
    check_size(len(table) * (predictor_count + 1), predictor_count)
    for factors in terms:
        crossed = {restore_text(code): groups[code] for code in factors if code in groups}
        if len(crossed) > 1:
            _check_no_empty_cell(crossed)
        if crossed and frozenset(groups.keys() & factors) in spans:  # an intercept for each cell
            for code in filter(covariates.__contains__, factors):
                if len(crossed) == len(factors) - 1:
                    _check_varies_in_cells(covariates[code], restore_text(code), crossed)


def _count_levels(groups: "pd.Categorical[Any]", name: str) -> int:
    levels = groups.categories.tolist()
    if len(levels) == 1:
        raise FitError(f"{name} is {levels[0]!r} in every row fitted. Leave it out.")
    if len(levels) > MAX_PREDICTORS:
        raise FitError(
            f"{name} has {len(levels):,} different values, and groups are limited to "
            f"{MAX_PREDICTORS}. If they are dates, convert them with pd.to_datetime."
        )
    return len(levels)


def _check_no_empty_cell(groups: Mapping[str, "pd.Categorical[Any]"]) -> None:
    observed = set(pd.DataFrame(groups).drop_duplicates().itertuples(index=False, name=None))
    for cell in product(*(factor.categories.tolist() for factor in groups.values())):
        if cell not in observed:
            levels = _describe_cell(groups, cell)
            raise FitError(
                f"No row has the combination {levels}, so their interaction cannot be estimated. "
                f"Fit {' + '.join(groups)} without it, or merge or remove one of those levels."
            )


def _check_varies_in_cells(values: UserData, name: str, groups: Mapping[str, UserData]) -> None:
    cells = pd.Series(values).groupby(list(groups.values()), observed=True)
    for cell in (cells.max() == cells.min()).loc[lambda is_constant: is_constant].index[:1]:
        levels = _describe_cell(groups, cell if len(groups) > 1 else [cell])
        raise FitError(
            f"Where {levels}, no row has a second value of {name}, so its slope there cannot be "
            "estimated. Leave out their interaction, or merge or remove that level."
        )


def _describe_cell(names: Iterable[str], levels: Iterable[object]) -> str:
    return " and ".join(f"{name} = '{level}'" for name, level in zip(names, levels, strict=True))


@contextmanager
def translate_formula_errors(aliases: Aliases) -> Iterator[None]:
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("error", DataMismatchWarning)
            yield
    except DataMismatchWarning:
        raise FitError("A C(…) term has a value that is not among the fit's levels.") from None
    except Exception as error:  # A term is the user's code, which can raise any exception.
        message = aliases.restore_text(summarize_error(error))
        raise FitError(f"The formula cannot be worked out. {message}") from None
