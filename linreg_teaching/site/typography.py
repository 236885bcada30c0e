"""Link lesson references, and prevent line breaks in compounds, quantities and short code."""

import re
from collections.abc import Mapping
from html import escape

from markdown_it.token import Token

_LESSON_REFERENCE = re.compile(r"\b[Ll]esson \d\d\b|\b[Ll]essons \d\d(?:(?:, | and | to )\d\d)+\b")
_LESSON_NUMBER = re.compile(r"(?:[Ll]essons? )?\d\d")
_MAX_NOWRAP_CODE_LENGTH = 28  # characters, which fit a line on a phone
_NOWRAP_TEXT = re.compile(
    r"\w+–\w+"  # bias–variance
    r"|(?<![\w-])\w-\w+"  # p-value
    r"|\b\d[\d,.]* (?:°[CF]|m³/s|mg/L|[mck]m\b|k?g\b)"
)


def apply_typography(tokens: list[Token], lesson_urls: Mapping[str, str]) -> None:
    """Modify `tokens` in place. `lesson_urls` maps a lesson's number to its URL."""
    for previous, token in zip([None, *tokens], tokens, strict=False):
        may_link = not (previous and previous.type == "heading_open")
        link_depth = 0
        for child in token.children or []:
            link_depth += {"link_open": 1, "link_close": -1}.get(child.type, 0)
            if child.type == "text":
                html = _NOWRAP_TEXT.sub(
                    r'<span class="nowrap">\g<0></span>', escape(child.content, False)
                )
                child.type = "html_inline"
                child.content = (
                    _link_lesson_references(html, lesson_urls)
                    if may_link and not link_depth
                    else html
                )
            elif child.type == "code_inline" and len(child.content) <= _MAX_NOWRAP_CODE_LENGTH:
                child.attrSet("class", "nowrap")


def _link_lesson_references(html: str, lesson_urls: Mapping[str, str]) -> str:
    def create_link(match: re.Match[str]) -> str:
        url = lesson_urls.get(match[0][-2:])
        return f'<a class="mention" href="{escape(url)}">{match[0]}</a>' if url else match[0]

    return _LESSON_REFERENCE.sub(
        lambda reference: _LESSON_NUMBER.sub(create_link, reference[0]), html
    )
