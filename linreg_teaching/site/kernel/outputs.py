"""Collect a cell's printed and displayed output, and render it as HTML."""

import base64
import io
import sys
from collections.abc import Callable, Mapping
from html import escape
from typing import Any

from .figures import SCENE_MIME_TYPE

WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
MAX_CHARACTERS = 50_000
MAX_OUTPUTS = 500


class Outputs:
    """One execution's outputs, truncated at MAX_CHARACTERS or MAX_OUTPUTS."""

    def __init__(self, on_change: Callable[[], None] = lambda: None) -> None:
        self._on_change = on_change
        self.clear()

    def clear(self, wait: bool = False) -> None:
        self._parts: list[tuple[str, list[str]]] = []
        self._character_count = 0

    @property
    def is_full(self) -> bool:
        return self._character_count >= MAX_CHARACTERS or len(self._parts) >= MAX_OUTPUTS

    def write(self, stream: str, text: str) -> None:
        if self.is_full or not text:
            return
        if not self._parts or self._parts[-1][0] != stream:
            self._parts.append((stream, []))
        self._parts[-1][1].append(text[: MAX_CHARACTERS - self._character_count])
        self._character_count += len(text)
        self._on_change()

    def display(self, *values: object, **_: object) -> None:
        for value in values:
            if not self.is_full:
                self.add(_get_mime_bundle(value))

    def add(self, bundle: Mapping[str, Any]) -> None:
        self._parts.append(("html", [_render_mime_bundle(bundle)]))
        self._on_change()

    def render_html(self) -> str:
        fragments = (
            texts[0] if kind == "html" else _render_text("".join(texts), kind)
            for kind, texts in self._parts
        )
        return "".join(fragments) + self.is_full * _render_text("The rest is not shown.", "stderr")


class OutputStream(io.TextIOBase):
    def __init__(self, name: str, outputs: Outputs) -> None:
        self._name, self._outputs = name, outputs

    def write(self, text: str) -> int:
        self._outputs.write(self._name, text)
        return len(text)


def _render_text(text: str, kind: str) -> str:
    return f'<pre class="{kind}">{escape(text.rstrip())}</pre>'


def _get_mime_bundle(value: Any) -> Mapping[str, Any]:
    """Return the MIME bundle of `value`, by Jupyter's display protocol."""
    if hasattr(type(value), "_repr_mimebundle_") and (bundle := value._repr_mimebundle_()):
        return dict(bundle[0] if isinstance(bundle, tuple) else bundle)
    if hasattr(type(value), "_repr_html_") and (html := value._repr_html_()):
        return {"text/html": html}
    if (figure_module := sys.modules.get("matplotlib.figure")) and isinstance(
        value, figure_module.Figure
    ):
        png = io.BytesIO()
        value.savefig(png, format="png", dpi=144, bbox_inches="tight")
        return {"image/png": base64.b64encode(png.getvalue()).decode("ascii")}
    return {"text/plain": repr(value)}


def _render_mime_bundle(bundle: Mapping[str, Any]) -> str:
    if WIDGET_MIME_TYPE in bundle:
        model_id = escape(bundle[WIDGET_MIME_TYPE]["model_id"])
        return f'<div class="picture" data-widget="{model_id}"></div>'
    if SCENE_MIME_TYPE in bundle:
        scene = escape(bundle[SCENE_MIME_TYPE], quote=False).replace("'", "&#39;")
        return f"<div class=\"picture\" data-scene='{scene}'></div>"
    if "image/png" in bundle:
        source = f"data:image/png;base64,{bundle['image/png'].strip()}"
        return f'<img class="picture" alt="A plot" src="{source}">'
    if "text/html" in bundle:
        return f'<div class="rich">{bundle["text/html"]}</div>'
    return _render_text(bundle.get("text/plain", "")[:MAX_CHARACTERS], "result")
