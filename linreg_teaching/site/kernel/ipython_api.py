"""Stubs for the names that ipywidgets, matplotlib and lessons import from IPython.

Loading IPython itself would double the start-up time of a first visit.
"""

import sys
from collections.abc import Callable
from types import ModuleType


def install_stubs(display: Callable[..., None], clear_output: Callable[..., None]) -> None:
    modules: dict[str, dict[str, object]] = {
        "IPython": {"get_ipython": lambda: None, "version_info": (9, 0, 0, "")},
        "IPython.display": {"display": display, "clear_output": clear_output},
        "IPython.core": {},
        "IPython.core.interactiveshell": {"InteractiveShell": None},
    }
    for name, contents in modules.items():
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(contents)
        parent, _, child = name.rpartition(".")
        if parent:
            setattr(sys.modules[parent], child, module)
