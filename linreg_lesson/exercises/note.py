"""The checker's output. It is plain HTML, so it renders without a kernel and on GitHub."""

import html
import re
from dataclasses import dataclass

from ..scene.theme import LIGHT

# status: (heading, theme role for the color)
_STATUSES = {
    "right": ("✓ Right.", "truth"),
    "wrong": ("✗ Not yet.", "fit"),
    "blank": ("○ Your turn.", "muted"),
    "hint": ("Hint.", "guess"),
    "solution": ("Solution.", "data"),
    "question": ("Pick one.", "data"),
}


def format_inline(text: str) -> str:
    """Escape `text` as HTML, converting spans in backticks to <code> elements."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))


def format_code_block(source: str) -> str:
    return f'<pre style="margin:8px 0 0;background:none">{html.escape(source)}</pre>'


def format_details(summary_html: str, body_html: str) -> str:
    return (
        '<details style="margin-top:6px">'
        f'<summary style="cursor:pointer">{summary_html}</summary>{body_html}</details>'
    )


@dataclass(frozen=True, repr=False)
class Note:
    status: str
    message: str
    body_html: str = ""
    body_text: str = ""
    hint_prompt: str = ""  # how to request a hint; a page with a Hint button hides it

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        text = f"{_STATUSES[self.status][0]} {self.message} {self.hint_prompt}".rstrip()
        return f"{text}\n{self.body_text}".strip()

    def _repr_html_(self) -> str:
        heading, role = _STATUSES[self.status]
        red, green, blue = bytes.fromhex(LIGHT[role][1:])
        style = (
            f"border-left:4px solid {LIGHT[role]};background-color:rgba({red},{green},{blue},0.08);"
            "padding:8px 12px;margin:4px 0;max-width:56em;line-height:1.5"
        )
        message = format_inline(self.message)
        if self.hint_prompt:
            message += f' <span class="linreg-nudge">{format_inline(self.hint_prompt)}</span>'
        return (
            f'<div class="linreg-note tex2jax_ignore mathjax_ignore" data-status="{self.status}" '
            f'style="{style}"><b>{heading}</b> {message}{self.body_html}</div>'
        )
