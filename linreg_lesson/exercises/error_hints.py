"""Explain a cell that fails before its check: it uses an unsolved answer, `^`, or omits `*`."""

import ast
import linecache
import re
import sys
import traceback
from typing import Any

from ..answers import is_blank
from .judging import CALLED_VALUE_HINT, POWER_OPERATOR_HINT, has_blank
from .note import Note
from .registry import get_registry


def explain_error(error: BaseException) -> Note | None:
    """Return a note to display instead of the traceback, or None if the cause is unknown."""
    if isinstance(error, SyntaxError):
        message = f"Line {error.lineno} has a letter after a number. Write `0.6 * x`, not `0.6x`."
        return Note("wrong", message) if error.msg == "invalid decimal literal" else None
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    cell = next((frame for frame in frames if frame.f_globals.get("__name__") == "__main__"), None)
    if cell is None:
        return None
    nodes = list(ast.walk(ast.parse("".join(linecache.getlines(cell.f_code.co_filename)))))
    used_names = [node.id for node in nodes if isinstance(node, ast.Name)]
    literals = [node.value for node in nodes if isinstance(node, ast.Constant)]  # ll.check("name")
    for name in used_names:
        answer = cell.f_globals.get(name, "")
        if (
            name in get_registry()
            and name not in literals
            and (is_blank(answer) or has_blank(answer))
        ):
            return Note(
                "blank",
                f"This cell uses `{name}`, from an exercise that is not solved yet. Solve that "
                f'one first, or copy the code from `ll.solution("{name}")` into it, and run it.',
            )
    if "bitwise_xor" in str(error) or "for ^:" in str(error):
        return Note("wrong", POWER_OPERATOR_HINT)
    if re.fullmatch(r"'(int|float|numpy\.\w+)' object is not callable", str(error)):
        return Note("wrong", CALLED_VALUE_HINT)
    return None


def install_exception_handler() -> None:
    """Register `explain_error` with IPython, since such a cell never reaches `ll.check`."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None and not shell.custom_exceptions:
        error_types = (TypeError, ValueError, AttributeError, IndexError, SyntaxError)
        shell.set_custom_exc(error_types, _display_error)


def _display_error(
    shell: Any, error_type: type, error: Exception, *_: object, **__: object
) -> None:
    if (note := explain_error(error)) is None:
        shell.showtraceback()
    else:
        shell.display_pub.publish(*shell.display_formatter.format(note))
