"""A page's kernel: executes cells, and relays ipywidgets' comm messages."""

import ast
import linecache
import logging
import os
import re
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from html import escape
from types import ModuleType
from typing import Any

import comm
from comm.base_comm import BaseComm

from linreg_lesson.exercises.error_hints import explain_error
from linreg_lesson.scene import painting

from . import ipython_api
from .figures import CanvasFigure
from .outputs import Outputs, OutputStream

type Message = dict[str, Any]
type PostMessage = Callable[[Message, Sequence[bytes]], None]

CELL_FILENAME_PREFIX = "<cell "
PROGRESS_INTERVAL_SECONDS = 0.25


class Session:
    """Replaces the process's display hooks, comms and `__main__`. Create one per process."""

    def __init__(self, post_message: PostMessage) -> None:
        class Comm(BaseComm):
            def publish_msg(
                self, msg_type: str, data: Any = None, metadata: Any = None, buffers: Any = None,
                **keys: Any,
            ) -> None:  # fmt: skip
                post_message({"type": msg_type, "id": self.comm_id, "data": data}, buffers or [])

        self._post_message = post_message
        self._outputs = Outputs(self._report_progress)
        self._main_module = ModuleType("__main__")
        self._execution_count, self._last_report_time = 0, 0.0
        vars(self._main_module)["display"] = self._outputs.display
        comm.create_comm = Comm
        painting.set_painter(CanvasFigure)
        ipython_api.install_stubs(self._outputs.display, self._outputs.clear)
        os.environ.update(MPLBACKEND="agg", LINREG_LESSON_OFFLINE="1")
        # Suppress the font cache message, which would appear on every visit.
        logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
        warnings.filterwarnings("ignore", ".*non-interactive, and thus cannot be shown")

    def run_cell(self, code: str) -> Message:
        """Execute `code`. Return its HTML, any error's type, and whether a final check passed."""
        self._outputs.clear()
        self._last_report_time = 0
        sys.modules["__main__"] = self._main_module
        value, failure = None, None
        with (
            redirect_stdout(OutputStream("stdout", self._outputs)),
            redirect_stderr(OutputStream("stderr", self._outputs)),
        ):
            try:
                value = self._evaluate_code(code)
                self._display_result(value)
            except BaseException as error:  # A student's exit() must not end the session.
                failure = error
        return {
            "html": self._outputs.render_html()
            + (_render_error(failure, self._execution_count) if failure else ""),
            "error": failure and type(failure).__name__,
            "missingModule": failure.name if isinstance(failure, ModuleNotFoundError) else None,
            "passed": type(value).__name__ == "Note" and bool(value),
        }

    def send_widget_message(self, comm_id: str, data: Message) -> None:
        if target := comm.get_comm_manager().comms.get(comm_id):
            target.handle_msg({"content": {"data": data}, "buffers": []})

    def _evaluate_code(self, code: str) -> object:
        self._execution_count += 1
        name, namespace = f"{CELL_FILENAME_PREFIX}{self._execution_count}>", vars(self._main_module)
        linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
        tree = ast.parse(code, name)
        last = tree.body[-1] if tree.body and not code.rstrip().endswith(";") else None
        if not isinstance(last, ast.Expr):
            exec(compile(tree, name, "exec"), namespace)
            return None
        exec(compile(ast.Module(tree.body[:-1], []), name, "exec"), namespace)
        return eval(compile(ast.Expression(last.value), name, "eval"), namespace)

    def _display_result(self, value: object) -> None:
        if value is not None:
            self._outputs.display(value)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            figures = map(pyplot.figure, pyplot.get_fignums())
            self._outputs.display(*(figure for figure in figures if figure is not value))
            pyplot.close("all")

    def _report_progress(self) -> None:
        """Post the running cell's partial output, at most once per interval until it is full."""
        if (
            self._outputs.is_full
            or time.monotonic() - self._last_report_time > PROGRESS_INTERVAL_SECONDS
        ):
            self._last_report_time = time.monotonic()
            self._post_message({"type": "progress", "html": self._outputs.render_html()}, [])


def _render_error(error: BaseException, execution_count: int) -> str:
    """Return `error` as HTML: a hint if there is one, else a traceback of cell frames only."""
    if (note := explain_error(error)) is not None:
        return f'<div class="rich">{note._repr_html_()}</div>'
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame for frame in report.stack if frame.filename.startswith(CELL_FILENAME_PREFIX)
    ]
    *lines, last = report.format(chain=False)
    frames = "".join(lines).replace(f'File "{CELL_FILENAME_PREFIX}{execution_count}>"', "This cell")
    frames = re.sub(rf'File "{CELL_FILENAME_PREFIX}\d+>"', "Another cell", frames).replace(
        ", in <module>", ""
    )
    return f'<pre class="error">{escape(frames)}<b>{escape(last.rstrip())}</b></pre>'
