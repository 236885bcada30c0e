"""Split pages into sections for the browser's search index."""

import re
from collections.abc import Iterator
from html import unescape

from .prose import strip_html

_HEADING = re.compile(r'<h[23] id="([^"]+)">(.*?)</h[23]>', re.DOTALL)
# Excluded, so that a search result never reveals a hidden answer.
_DETAILS_ELEMENT = re.compile(r"<details.*?</details>", re.DOTALL)


def iter_sections(url: str, title: str, html: str) -> Iterator[dict[str, str]]:
    pieces = ["", "", *_HEADING.split(_DETAILS_ELEMENT.sub(" ", html))]
    for anchor, heading, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        yield {
            "url": f"{url}#{unescape(anchor)}" if anchor else url,
            "page": title,
            "heading": strip_html(heading) or title,
            "text": strip_html(body),
        }
