"""Classification of a text column as labels of groups, or as quantities that need conversion."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ..base import FitError, UserData
from .columns import as_array, describe_correction, describe_row, is_numeral, to_numbers_or_times
from .formula_aliases import quote_name

# Matches 60 kg, $1,200, 5%, 10:05 PM, 1h 30m and 2024-03-01, but not 1st, 18-24, 1. Male or B12.
QUANTITY = re.compile(
    r"""\s*(\d{4}-\d\d-\d\d|\d\d?-\w{1,3}-\d\d).*
    | (?!.*\d(st|nd|rd|th|\ to)\b) [\s~≈<>≤≥(+−-]*+ ([A-Z]{0,2}[$€£¥₹]\s*-? | PT(?=\d+[HMS]))?
      (\.?\d([.,:/'\s]?\d)*+ \s* (([^\W\d_]|[%°$€£¥₹'"′″])\D{0,15})?)++ \)?\s*""",
    re.VERBOSE,
)


def is_label_column(values: "pd.Series[Any]", name: str, labels: UserData, as_text: bool) -> bool:
    """Return whether `values` are groups. Raise FitError if they are mostly quantities as text.

    `as_text` means that the formula only compares or edits the text, so any text is accepted.
    """
    if isinstance(values.dtype, pd.CategoricalDtype) or values.dtype.kind not in "OU":
        return isinstance(values.dtype, pd.CategoricalDtype)
    counts = values.value_counts(sort=False)
    texts = [cell for cell in counts.index if isinstance(cell, str)]
    quantities = [cell for cell in texts if QUANTITY.fullmatch(cell)]
    is_odd = counts.index.isin(texts) & ~counts.index.isin(quantities)
    if not texts or as_text or 2 * counts[is_odd].sum() > counts.sum():
        return 0 < len(texts) == len(counts)
    advice = f"If the values are labels of groups, write C({quote_name(name)})."
    if all(map(is_numeral, counts.index)):
        raise FitError(f"{name} holds numbers as text. Convert them with .astype(float). {advice}")
    if 2 * counts.loc[[cell for cell in quantities if not is_numeral(cell)]].sum() < (
        counts[~is_odd].sum()
    ):
        try:  # Among plain numbers, report the invalid cell as a fit without a formula does.
            to_numbers_or_times(as_array(values, name), name, labels)
        except FitError as error:
            raise FitError(f"{error} {advice}") from None
    problem = f"{name} holds quantities or times as text, such as {quantities[0][:80]!r}."
    for cell in counts.index[is_odd][:1]:
        row = describe_row(np.argmax(values.isin([cell])), labels)
        problem += f" It has {cell[:80]!r} in {row}. {describe_correction(cell, labels)}"
    raise FitError(
        f"{problem} For a slope, make it a column of numbers, dates or durations. {advice}"
    )
