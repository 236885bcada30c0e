"""Classify notebook cells. The site, its scripts, the solver and the grader use these rules."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any, Literal

type Role = Literal["prose", "code", "exercise", "identity", "answer", "feedback", "written"]

# The site's scripts receive these two patterns as data, so each must be valid in JavaScript too.
CHECK_LINE = re.compile(r'^ll\.check\("(\w+)", \1\)[ \t]*$', re.MULTILINE)
STUDENT_ID_LINE = re.compile(r"^student_id[ \t]*=(?!=)(.*)$", re.MULTILINE)

# Metadata key. A notebook's value is its assignment, and a cell's value is its question.
HOMEWORK_KEY = "homework"
_ANSWER_PROMPT = "Type your answer here"
ANSWER_PLACEHOLDER = f"> **{_ANSWER_PROMPT}.** Double-click, and replace this text."


def classify_cell(cell: Mapping[str, Any]) -> tuple[Role, str]:
    """Return the role of a handout's `cell`, and a name that does not depend on its index.

    The name is that of the exercise or question, or else a hash of the source. Saved website
    work is keyed by both values, so they are part of the storage format.
    """
    source, question = cell["source"], cell["metadata"].get(HOMEWORK_KEY)
    source_hash = hashlib.sha256(source.encode()).hexdigest()[:10]
    if cell["cell_type"] != "code":
        is_written = question and _ANSWER_PROMPT in source[:40]
        return ("written", question) if is_written else ("prose", source_hash)
    if check := CHECK_LINE.match(get_last_line(source)):
        return "exercise", check[1]
    if question is not None and STUDENT_ID_LINE.search(source):
        return "identity", ""
    if question and is_source_hidden(cell):
        return "feedback", question
    return ("answer", question) if question and "..." in source else ("code", source_hash)


def get_last_line(source: str) -> str:
    """Return the last line of `source` that is not blank."""
    return source.rstrip().rpartition("\n")[2]


def is_source_hidden(cell: Mapping[str, Any]) -> bool:
    return bool(cell["metadata"].get("jupyter", {}).get("source_hidden"))
