"""Parse dates and times, asking when the field order, the century or the unit is ambiguous."""

import re

import numpy as np
import pandas as pd

from ..regression.base import Floats
from .cells import DATE, DURATION, YEAR_LAST, match_date
from .questions import ReadContext, TableError

_NUMERIC_FORMATS = {7: "%Y.%m"} | {n: "%Y%m%d%H%M%S"[: n - 2] for n in (6, 8, 10, 12, 14)}


def parse_dates(name: str, cells: list[str], context: ReadContext) -> pd.DatetimeIndex:
    """Parse `cells`, with NaT for each that is not a date. Times with a zone become UTC."""
    if min(map(len, cells)) > 6 and not (dates := _to_datetimes(cells, "ISO8601")).hasnans:
        return dates
    matches = [match for match in map(YEAR_LAST.fullmatch, cells) if match]
    if matches and all(0 < int(m["year"]) < 32 and int(m["second"]) < 13 for m in matches):
        # Years vary less than days, so the field with fewer distinct values is probably the year.
        is_certain = len({m["first"] for m in matches}) >= len({m["year"] for m in matches})
        cause = f"In {name!r}, {matches[0][0]} could start with the year."
        mode = _ask_mode(name, cause, ["as written", "year first"], context, is_certain)
        if mode == "year first":
            cells = [YEAR_LAST.sub(r"\g<year>/\g<second>/\g<first>\g<time>", c) for c in cells]
            matches = []
    if (dayfirst := context.arguments["dayfirst"] if matches else True) is None:
        dayfirst = _infer_dayfirst(name, matches, context)
    iso = [match for cell in cells if (match := re.match(r"(\d{4})-(\d\d)-(\d\d)", cell))]
    if matches and any(m[2] != m[3] for m in iso) and all(int(m[3]) <= 12 for m in iso):
        cause = f"In {name!r}, Excel may have swapped day and month in {iso[0][0]}, "
        cause += f"while leaving {matches[0][0]} as text."
        if _ask_mode(name, cause, ["swapped", "as written"], context, False) == "swapped":
            cells = [re.sub(r"^(\d{4})-(\d\d)-(\d\d)", r"\1-\3-\2", cell) for cell in cells]
    year = context.arguments["first_year"] or _infer_first_year(name, cells, dayfirst, context)
    return _to_datetimes([_normalize_date(cell, dayfirst, year) for cell in cells], "mixed")


def parse_durations(name: str, column: pd.Series, context: ReadContext) -> pd.Series:
    """Convert the clock times and durations in the categorical `column` to timedeltas."""
    fields = column.cat.categories.str.extract(DURATION.pattern)
    days, hours, minutes, seconds = (fields.iloc[:, index].astype(float) for index in range(4))
    meridiem = fields["meridiem"].map({"a": 0, "A": 0, "p": 12, "P": 12})
    hours = (hours % 12 + meridiem).fillna(hours) + 24 * days.fillna(0)
    totals = column.cat.codes.map(3600 * hours + 60 * minutes + seconds.fillna(0))
    steps, modes = totals.ffill().diff(), ["hours", "as written"]
    cause, is_certain = f"In {name!r}, times such as {column.dropna().iloc[0]}", True
    if is_short := seconds.isna().all() and meridiem.isna().all():
        is_certain = not (hours.max() > 24 or (minutes % 1).any())
        modes.insert(int(is_certain), "minutes")
    issue = "could start with hours or with minutes"
    if totals.max() < 86_400 and 0 < (steps < -43_200).sum() == (steps < 0).sum() < len(steps) / 3:
        modes, issue, is_certain = ["overnight", *modes], "may run past midnight", False
    if (mode := _ask_mode(name, f"{cause} {issue}.", modes, context, is_certain)) == "as written":
        return column
    if is_short and is_certain and mode == "hours":
        context.notes.append(f"{cause} were read as hours and minutes.")
    totals += 86_400 * (steps < 0).cumsum() * (mode == "overnight")
    times = pd.to_timedelta(totals / (60 if mode == "minutes" else 1), "s").dt.round("us")
    is_word = times.isna() & column.notna()
    return times.astype(object).mask(is_word, column.astype(object)) if is_word.any() else times


def convert_numeric_dates(name: str, column: pd.Series, context: ReadContext) -> pd.Series:
    """Convert a `column` of numbers such as 20210131 or 2021.12, which are unevenly spaced."""
    if _parse_numeric_dates(column.iloc[:20].to_numpy(float)) is None:
        return column
    indices, distinct = pd.factorize(column.dropna())
    dates = _parse_numeric_dates(distinct.to_numpy(float))
    # Year-month values within one year, or with one month, are evenly spaced as numbers.
    if dates is None or distinct[0] < 1e6 and 1 in (dates.year.nunique(), dates.month.nunique()):
        return column
    if _ask_mode(name, "", ["year first", "as written"], context, True) == "as written":
        return column
    context.notes.append(f"In {name!r}, numbers such as {distinct[0]:.15g} were read as dates.")
    return pd.Series(dates[indices], column.dropna().index).reindex(column.index)


def _parse_numeric_dates(numbers: Floats) -> pd.DatetimeIndex | None:
    """Return `numbers` as dates, or None unless all are valid in one of `_NUMERIC_FORMATS`."""
    numbers = numbers[~np.isnan(numbers)]
    cells = [f"{n:.2f}".removesuffix(".00") if n == round(n, 2) else "" for n in numbers.tolist()]
    formats = {_NUMERIC_FORMATS.get(len(cell) * ("1800" < cell < "2101")) for cell in cells}
    if len(formats) != 1 or not (date_format := formats.pop()):
        return None
    return None if (dates := _to_datetimes(cells, date_format)).hasnans else dates


def find_sentinel_dates(dates: pd.Series) -> list[int]:
    """Return the indices of outlying dates at a year boundary, such as 9999-12-31 or 1900-01-01."""
    years, indices = np.unique(dates.dropna().dt.year), []
    for year in years[[0, -1]] if len(years) > 1 and len(dates) > 3 else ():
        others, outliers = years[years != year], dates[dates.dt.year == year]
        if abs(others - year).min() >= 30 + 2 * np.ptp(others) and len(outliers) == 1:
            indices += outliers.index[outliers.dt.day_of_year.isin([1, 364, 365, 366])].tolist()
    return indices


def _ask_mode(name: str, cause: str, modes: list[str], context: ReadContext, default: bool) -> str:
    """Return the entry of `modes` that `dates` selects. If `default`, the first needs no answer."""
    choices = {mode: {name: mode} for mode in modes}
    return str(context.ask_question(name, cause, "dates", choices, name, default)[name])


def _to_datetimes(cells: list[str], date_format: str) -> pd.DatetimeIndex:
    dates = pd.to_datetime(pd.Index(cells), format=date_format, errors="coerce", utc=True)
    return dates.tz_localize(None).as_unit("us")


def _normalize_date(cell: str, dayfirst: bool, first_year: int) -> str:
    """Return `cell` in a format that pandas parses unambiguously, or "" if it is not a date."""
    cell = re.sub(r"(GMT|UTC)(?=[-+])", "", cell)  # pandas reads GMT+2 as UTC-2.
    if (match := match_date(cell)) and match["yy"]:
        year = first_year + (int(match["yy"]) - first_year) % 100
        cell = f"{cell[: match.start('yy')]}{year}{cell[match.end('yy') :]}"
    if match := YEAR_LAST.fullmatch(cell):
        day, month = match.group("first", "second") if dayfirst else match.group("second", "first")
        cell = f"{match['year']}-{month:0>2}-{day:0>2}{match['time'] or ''}"
    elif match := re.fullmatch(r"(\d\d?)[./](\d{4})", cell):
        cell = f"{match[2]}-{match[1]:0>2}"
    # Reject a month above 12, which pandas would silently swap with the day.
    return cell if DATE.fullmatch(cell) and not re.match(r"\d{4}\D(1[3-9]|[2-9]\d)", cell) else ""


def _infer_first_year(name: str, cells: list[str], dayfirst: bool, context: ReadContext) -> int:
    """Return the earliest year that two digits mean. Ask unless the last 100 years fit."""
    if not (short := {m[0]: int(m["yy"]) for m in map(match_date, cells) if m and m["yy"]}):
        return 0
    now, years = pd.Timestamp.now(), np.unique(list(short.values()))
    start = int(years[np.diff(years, prepend=years[-1] - 100).argmax()])  # After the widest gap.
    past, contiguous = now.year - 99, now.year - (now.year - start) % 100
    spans = {first: first + (years - first) % 100 for first in (past, contiguous, contiguous + 100)}
    choices = {f"{span.min()} to {span.max()}": first for first, span in spans.items()}
    latest = [_normalize_date(c, dayfirst, past) for c in short if short[c] == now.year % 100]
    if (_to_datetimes(latest, "mixed") > now).any():
        choices[f"up to {now.year - 1}"] = past - 1
    certain = len(choices) == 2 and np.ptp(spans[past]) == np.ptp(spans[contiguous])
    cause = f"In {name!r}, years have two digits, as in {next(iter(short))}."
    context.notes += [f"{cause} They were read as {next(iter(choices))}."] if certain else []
    return int(context.ask_question(f"{name}: years", cause, "first_year", choices, name, certain))


def _infer_dayfirst(name: str, dates: list[re.Match[str]], context: ReadContext) -> bool:
    day_first = next((date[0] for date in dates if int(date["first"]) > 12), None)
    month_first = next((date[0] for date in dates if int(date["second"]) > 12), None)
    if day_first and month_first:
        cause = f"In {name!r}, {day_first} has its day first and {month_first} its month."
        raise TableError(f"{cause} Write them all one way in the file, best as 2021-03-25.")
    example = next((date[0] for date in dates if int(date["first"]) != int(date["second"])), None)
    if not example or day_first or month_first:
        return bool(day_first)
    cause = f"In {name!r}, {example} could start with the day or with the month."
    choices = {"day, month, year": True, "month, day, year": False}
    return bool(context.ask_question(example, cause, "dayfirst", choices, name))
