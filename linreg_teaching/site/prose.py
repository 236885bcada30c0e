"""Render a notebook's Markdown as HTML."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from .typography import apply_typography

_COURSE_LINK = re.compile(r'href="(?:[\w.]+/)*([\w-]+)\.(?:ipynb|md)(#[^"]*)?"')
# A table of names or terms needs no headings, so a phone can show it as a list.
_GLOSSARY_TABLE = re.compile(r"<table>(?=\s*<thead>\s*<tr>\s*<th[^>]*>(Name|Term)<)")
_NOTATION_TABLE = re.compile(
    r"<table>(?=\s*<thead>\s*<tr>\s*<th[^>]*>Symbol</th>\n.*\n<th[^>]*>In )"
)
_TRY_THIS = re.compile(
    r"<p><strong>Try this\.</strong>.*\n<ol>(?s:.*?)</ol>(\s*<details>(?s:.*?)</details>)?"
)
_CAPTION = re.compile(r"\s*\*(?!\*)(.+?)\*[ \t]*(?:\n\n|\s*\Z)", re.DOTALL)


@dataclass(frozen=True)
class Heading:
    level: int
    anchor: str
    html: Markup


class ProseRenderer:
    """Renders one page's cells in order, and collects their `headings`."""

    def __init__(self, lesson_urls: Mapping[str, str] | None = None) -> None:
        self._lesson_urls = lesson_urls or {}
        self.headings: list[Heading] = []
        self._anchor_counts: Counter[str] = Counter()

    def render_markdown(self, text: str, *, slide_heading_count: int = 0) -> Markup:
        """Return `text` as HTML, with its first `slide_heading_count` headings slide-only."""
        references: dict[str, Any] = {}
        tokens = _MARKDOWN.parse(text, references)
        heading_indices = (i for i, token in enumerate(tokens) if token.type == "heading_open")
        for count, i in enumerate(heading_indices):
            if count < slide_heading_count:
                tokens[i].attrSet("class", "slide-only")
            else:
                self._register_heading(tokens[i], tokens[i + 1].content)
        apply_typography(tokens, self._lesson_urls)
        html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, references)
        html = _TRY_THIS.sub(r'<div class="try">\g<0></div>', html)
        html = html.replace("<p><strong>Exercise ", '<p class="task"><strong>Exercise ')
        html = _GLOSSARY_TABLE.sub('<table class="entries">', html)
        html = _NOTATION_TABLE.sub('<table class="notation">', html)
        html = html.replace("<table", '<div class="wide"><table')
        return _rewrite_course_links(html.replace("</table>", "</table></div>"))

    def _register_heading(self, opening_token: Token, text: str) -> None:
        # Match Jupyter's anchors, so that a link works in both.
        anchor = re.sub(r"[*`$\\]", "", text).replace(" ", "-")
        self._anchor_counts[anchor] += 1
        anchor += f"-{self._anchor_counts[anchor]}" * (self._anchor_counts[anchor] > 1)
        opening_token.attrSet("id", anchor)
        self.headings.append(Heading(int(opening_token.tag[1]), anchor, render_inline(text)))


def render_inline(text: str) -> Markup:
    tokens = _MARKDOWN.parseInline(text)
    apply_typography(tokens, {})
    return _rewrite_course_links(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def render_python(code: str) -> Markup:
    return Markup(highlight(code, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))[:-1])


def split_caption(text: str) -> tuple[str, str]:
    """Return the first paragraph of `text` if it is all italic (else ""), and the rest."""
    match = _CAPTION.match(text)
    if not match or "\n\n" in match[1]:
        return "", text
    return match[1], text[match.end() :]


def strip_html(html: str) -> str:
    """Return the text content of `html`, for alt text and the search index."""
    return Markup(
        re.sub(r"<(button|template|noscript)\b.*?</\1>", " ", html, flags=re.S)
    ).striptags()


def _rewrite_course_links(html: str) -> Markup:
    return Markup(_COURSE_LINK.sub(r'href="\1.html\2"', html))


def _render_math(tex: str, options: dict[str, bool]) -> str:
    """Return `tex` as MathML, which needs no script. KaTeX replaces it in the browser."""
    display = "block" if options["display_mode"] else "inline"
    try:
        mathml = convert(tex.replace("{aligned}", "{align*}"), display=display)
    except Exception:  # latex2mathml's exceptions have no common base class.
        mathml = escape(tex)
    return f'<span class="tex" data-tex="{escape(tex)}" data-display="{display}">{mathml}</span>'


_MARKDOWN = (
    MarkdownIt("commonmark", {"typographer": True})
    .enable(["table", "strikethrough", "smartquotes"])
    .use(dollarmath_plugin, renderer=_render_math, allow_labels=False, double_inline=True)
)
_MARKDOWN.options["highlight"] = lambda code, name, _: (
    render_python(code) if name == "python" else ""
)
