"""The widget that sends scenes to the browser's painter and receives its gestures."""

from pathlib import Path
from uuid import uuid4

import anywidget
import traitlets

from .theme import DARK, LIGHT

_STATIC = Path(__file__).with_name("static")
_SCRIPTS = (
    "marks",
    "rasterizer",
    "panel",
    "channel",
    "pointer",
    "keyboard",
    "readouts",
    "view",
    "widget",
)
_DARK_THEME_SELECTOR = 'body[data-jp-theme-light="false"], body.vscode-dark, html[theme="dark"]'


def _bundle_scripts() -> str:
    # anywidget loads one module, so the painter is plain scripts that share a scope.
    return "".join((_STATIC / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)


def _build_stylesheet() -> str:
    light, dark = (
        "".join(f"--linreg-{role}: {color};" for role, color in theme.items())
        for theme in (LIGHT, DARK)
    )
    variables = f".linreg-explorable {{{light}}} "
    variables += f":is({_DARK_THEME_SELECTOR}) .linreg-explorable {{{dark}}}"
    return variables + (_STATIC / "canvas.css").read_text(encoding="utf-8")


class Canvas(anywidget.AnyWidget):
    _esm = _bundle_scripts()
    _css = _build_stylesheet()
    # The initial scene, which a new view paints until the kernel sends the current one.
    opening = traitlets.Dict().tag(sync=True)
    comm_id = traitlets.Unicode().tag(sync=True)

    def __init__(self, opening: dict[str, object]) -> None:
        comm_id = uuid4().hex
        super().__init__(opening=opening, model_id=comm_id, comm_id=comm_id)
