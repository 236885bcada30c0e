"""Saved notebooks keep each explorable's still picture, and not its widget.

A widget does not outlive its kernel: reopened, it would say "model not found". This module is a
Jupyter server extension, and leaves every other output alone.
"""

from typing import Any

from linreg_lesson.widgets import EXPLORABLE_TEXT

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def remove_widget_views(notebook: dict[str, Any]) -> None:
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "".join(data.get("text/plain", "")) == EXPLORABLE_TEXT:
                data.pop(WIDGET_VIEW, None)


def _on_pre_save(model: dict[str, Any], **_: object) -> None:
    if model.get("type") == "notebook":
        remove_widget_views(model.get("content") or {})


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_on_pre_save)
