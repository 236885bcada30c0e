"""Serialize a student's values as JSON. Unlike a pickle, loading it executes none of their code."""

import base64
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
lazy import pandas as pd

from linreg_lesson.answers import to_float_array

_COLLECTIONS = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}


def serialize_value(value: Any, register: Callable[[object], int]) -> Any:
    """Return `value` as JSON data. An object that is not data becomes a handle from `register`."""

    def serialize_items(parts: Any) -> list[Any]:
        return [serialize_value(part, register) for part in parts]

    pandas = sys.modules.get("pandas")
    if isinstance(value, np.ndarray | np.generic):
        array = np.asarray(value)
        if array.dtype.kind not in "biufc":
            return ["objects", serialize_items(array.ravel().tolist()), array.shape]
        return ["array", base64.b64encode(array.tobytes()).decode(), array.dtype.str, array.shape]
    if value is None or isinstance(value, int | float | str):
        return value
    if value is ...:
        return ["blank"]
    if type(value) in _COLLECTIONS.values():
        return [type(value).__name__, serialize_items(value)]
    if isinstance(value, dict):
        return ["dict", serialize_items(value.items())]
    if pandas and isinstance(value, pandas.Series):
        return ["series", *serialize_items([value.to_numpy(), list(value.index), value.name])]
    if pandas and isinstance(value, pandas.DataFrame):
        columns = {name: column.to_numpy() for name, column in value.items()}
        return ["frame", *serialize_items([columns, list(value.index)])]
    if isinstance(value, type(sys)):
        return ["module", value.__name__]
    value_type = type(value)
    numbers = None if callable(value) else to_float_array(value)  # a Fraction, say, or a range
    return [
        "reference",
        register(value),
        value_type.__module__,
        value_type.__name__,
        serialize_value(numbers, register),
    ]


def deserialize_value(data: Any, create_proxy: Callable[..., object]) -> Any:
    def deserialize_items(parts: Any) -> list[Any]:
        return [deserialize_value(part, create_proxy) for part in parts]

    match data:
        case None | int() | float() | str():
            return data
        case ["array", content, dtype, shape] if np.dtype(dtype).kind in "biufc":
            return np.frombuffer(base64.b64decode(content), dtype).reshape(shape).copy()[()]
        case ["objects", parts, shape]:
            return np.fromiter(deserialize_items(parts), object).reshape(shape)[()]
        case ["blank"]:
            return ...
        case ["dict", items]:
            return dict(deserialize_items(items))
        case [type_name, parts] if type_name in _COLLECTIONS:
            return _COLLECTIONS[type_name](deserialize_items(parts))
        case ["series" | "frame" as type_name, *parts]:
            values, index, *name = deserialize_items(parts)
            return pd.Series(values, index, name=name[0]) if name else pd.DataFrame(values, index)
        case ["module", str(name)] if name in sys.modules:
            return sys.modules[name]
        case ["reference", int(handle), str(module), str(type_name), numbers]:
            return create_proxy(handle, module, type_name, deserialize_value(numbers, create_proxy))
    raise ValueError("the notebook gave a value that cannot be read")
