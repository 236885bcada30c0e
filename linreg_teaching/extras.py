"""Check for the optional dependencies that teachers' commands need."""

import importlib.util


def require_extra(extra: str, command: str, *modules: str) -> None:
    """Raise ValueError, saying how to install `extra` for `command`, if any module is missing."""
    if not all(importlib.util.find_spec(module) for module in modules):
        raise ValueError(
            f"This needs the {extra} extra. In the project's directory, run it as "
            f"`python start.py {command} …`, which installs it. In an environment of your own, "
            f'run: python -m pip install ".[{extra}]"'
        )
