"""IPython without a kernel, so that magics work and no socket is opened."""

import sys

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


class _Shell(InteractiveShell):
    def enable_gui(self, gui: str | None = None) -> None:
        """Accept `%matplotlib inline`, as a kernel does."""


def start_shell() -> InteractiveShell:
    sys.path.insert(0, "")  # An assignment may come with a module of its own.
    config = Config(HistoryManager={"enabled": False})
    return _Shell.instance(config=config, ast_node_interactivity="none", xmode="Minimal")
