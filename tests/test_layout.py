import importlib
import pkgutil
import subprocess
import sys
from types import ModuleType

import linreg_lesson as ll


def test_no_attribute_shadows_a_submodule():
    for module in pkgutil.walk_packages(ll.__path__, "linreg_lesson."):
        package, _, name = module.name.rpartition(".")
        assert isinstance(vars(importlib.import_module(package)).get(name, sys), ModuleType), name


def test_a_fit_a_drag_and_a_check_load_no_heavy_library_and_no_command():
    code = """
import sys, linreg_lesson as ll
w = ll.explore.drag_points()
w.widget
move = dict(type="move", view="", serial=1, panel=0, handle="move_point", index=0, x=0.5, y=0.5)
w.handle_gesture(move)
assert w.x[0] == 5 and ll.check("first_prediction", 5)
print({"scipy", "pandas", "matplotlib", "formulaic", "linreg_teaching"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
