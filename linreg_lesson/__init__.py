"""An interactive course on linear regression. Lessons begin with `import linreg_lesson as ll`."""

import importlib
from typing import TYPE_CHECKING

from .regression import FitError, acf, f_test, gls, ols, ols_many, qq_positions

if TYPE_CHECKING:
    from . import datasets, explore, homework, plots, scene
    from .checks import check, hint, question, solution
    from .tables import read_table

__all__ = [
    "FitError",
    "acf",
    "check",
    "datasets",
    "explore",
    "f_test",
    "gls",
    "hint",
    "homework",
    "ols",
    "ols_many",
    "plots",
    "qq_positions",
    "question",
    "read_table",
    "scene",
    "solution",
]


def __getattr__(name: str) -> object:
    """Import everything except `regression` on first use, to keep the import fast."""
    if name in ("check", "hint", "question", "solution"):
        return getattr(importlib.import_module(".checks", __name__), name)
    if name == "read_table":
        return importlib.import_module(".tables", __name__).read_table
    if name in __all__:
        return importlib.import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
