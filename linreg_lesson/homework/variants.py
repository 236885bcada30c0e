"""Per-student data for the course's assignments."""

import importlib
import pkgutil
from types import SimpleNamespace

from . import generators
from .identity import random_state


def data(assignment: str, student_id: str | int) -> SimpleNamespace:
    """One student's data for "hw1", "hw2" and so on. The assignment says what each attribute is."""
    assignments = [module.name for module in pkgutil.iter_modules(generators.__path__)]
    if assignment not in assignments:
        raise ValueError(
            f"There are data for {', '.join(assignments)}, but not for {assignment!r}."
        )
    rng = random_state(student_id, assignment)
    variant = SimpleNamespace()
    for generate in importlib.import_module(f"{generators.__name__}.{assignment}").GENERATORS:
        while (fields := generate(rng)) is None:
            pass
        vars(variant).update(fields)
    return variant
