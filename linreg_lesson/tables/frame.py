"""A DataFrame that tracks line numbers and blocks unresolved values. Pickles name its classes."""

from numbers import Number
from typing import Any, NoReturn

import pandas as pd

from ..regression.inputs.columns import as_floats
from ..regression.inputs.naming import describe_unknown_column
from .questions import AmbiguousTableError


class Table(pd.DataFrame):
    """A DataFrame that suggests a name for an unknown column, and renders "$" without MathJax."""

    @property
    def _constructor(self) -> type["Table"]:
        return Table

    def __getitem__(self, key: Any) -> Any:
        try:
            result = super().__getitem__(key)
        except KeyError:
            for name in key if isinstance(key, list) else [key]:
                if isinstance(name, str) and name not in self.columns:
                    raise KeyError(describe_unknown_column(name, list(self.columns))) from None
            raise
        return _MixedSeries(result) if result.ndim == 1 and result.dtype == object else result

    def _repr_html_(self) -> str | None:
        with pd.option_context("display.html.use_mathjax", False):
            return super()._repr_html_()  # type: ignore[misc, no-any-return]


class _MixedSeries(pd.Series):
    """An object column whose unary ufuncs raise an error that names its non-numeric cell."""

    def __array_ufunc__(self, ufunc: Any, method: Any, *inputs: Any, **kwargs: Any) -> Any:  # type: ignore[misc]
        # Otherwise np.log would report the wrong cell as non-numeric.
        if len(inputs) == 1 and method == "__call__":
            inputs = (pd.Series(as_floats(self, str(self.name)), self.index, name=self.name),)
        return super().__array_ufunc__(ufunc, method, *inputs, **kwargs)


class Rows(pd.RangeIndex):
    """A RangeIndex with each row's source line in `lines`. Reordering rows discards `lines`."""

    lines: "pd.Index[int] | None" = None

    def _view(self) -> "Rows":
        view: Rows = super()._view()  # type: ignore[misc]
        view.lines = self.lines
        return view


class UnresolvedValue(Number):
    """A placeholder for an ambiguous cell. Arithmetic, ordering and conversion raise `error`."""

    def __init__(self, value: object, error: AmbiguousTableError) -> None:
        self.value, self.error = value, error

    def __repr__(self) -> str:
        return f"{str(self.value).removesuffix('.0')}?"

    def __float__(self, *_: object) -> NoReturn:
        raise self.error.with_traceback(None)

    __hash__ = object.__hash__
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __float__
    __rtruediv__ = __pow__ = __neg__ = __lt__ = __le__ = __gt__ = __ge__ = __int__ = __float__
