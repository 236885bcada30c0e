"""The checker's public functions. Importing this module registers every lesson's exercises."""

import importlib
from pathlib import Path

from .exercises import check, hint, question, solution
from .exercises.error_hints import install_exception_handler
from .exercises.registry import get_registry

__all__ = ["check", "get_registry", "hint", "question", "solution"]

_user_exercises = get_registry().copy()
for _file in sorted(Path(__file__).with_name("lessons").glob("*/*exercises.py")):
    importlib.import_module(f".lessons.{_file.parent.name}.{_file.stem}", __package__)
# A user's exercise overrides a packaged one of the same name, regardless of import order.
get_registry().update(_user_exercises)
install_exception_handler()
