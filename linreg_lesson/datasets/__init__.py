"""The course's data, as pandas DataFrames. data/README.md gives sources and units."""

from __future__ import annotations

from typing import TYPE_CHECKING

from linreg_lesson.datasets.river import RecordNotFoundError, cuyahoga, find_cuyahoga_path
from linreg_lesson.paths import DATA

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "RecordNotFoundError",
    "ames",
    "anscombe",
    "cuyahoga",
    "find_cuyahoga_path",
    "engel",
    "galton",
    "lake_huron",
    "new_york_air",
    "penguins",
]


def galton() -> pd.DataFrame:
    """Heights in inches of 481 sons and their parents: family, father, mother, son."""
    return _read_bundled_csv("galton")


def ames() -> pd.DataFrame:
    """2,930 house sales in Ames, Iowa: price in $1000, area in square feet, and more."""
    return _read_bundled_csv("ames")


def anscombe() -> pd.DataFrame:
    """Four sets of 11 points that share a fitted line: set ("I" to "IV"), x, y."""
    return _read_bundled_csv("anscombe")


def engel() -> pd.DataFrame:
    """A year's budget of 235 Belgian households, in francs: income, food."""
    return _read_bundled_csv("engel")


def lake_huron() -> pd.DataFrame:
    """The level of Lake Huron in feet, 1875 to 1972: year, level."""
    return _read_bundled_csv("lake_huron")


def penguins() -> pd.DataFrame:
    """342 penguins: species, island, sex, bill_length, bill_depth, flipper (mm), mass (g)."""
    return _read_bundled_csv("penguins")


def new_york_air() -> pd.DataFrame:
    """153 days of 1973, with gaps: month, day, ozone (ppb), temperature, wind, sunlight."""
    return _read_bundled_csv("new_york_air")


def _read_bundled_csv(name: str) -> pd.DataFrame:
    import pandas as pd

    return pd.read_csv(DATA / f"{name}.csv")
