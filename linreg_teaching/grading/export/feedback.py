"""A student's feedback, as a page that needs no script and no network, or as a notebook."""

import io
import json
import re
import zipfile
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, select_autoescape
from nbformat import v4

from ..assignment import Assignment, Question
from ..gradebook.status import SubmissionStatus
from ..gradebook.table import get_comment_column
from ..submissions.notebook import KERNELSPEC

_SUFFIXES = (".html", ".ipynb", ".zip")


def _format_code_block(lines: list[str]) -> str:
    """Return `lines` as a Markdown code block, in which they are neither markup nor TeX."""
    text = "\n".join(lines)
    fence = "```" + max(re.findall("`+", text), key=len, default="")
    return f"{fence}text\n{text}\n{fence}"


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=select_autoescape()
)
_TEMPLATES.filters |= {"fence": _format_code_block, "number": lambda x: f"{round(x, 2):g}"}


def is_uploadable(status: SubmissionStatus) -> bool:
    """Return whether the feedback has a format that opens after the LMS's bulk upload."""
    return not status.entry.sender or status.entry.sender.feedback_suffix in _SUFFIXES


def build_file_name(status: SubmissionStatus) -> str:
    """Return a name that the LMS's bulk upload assigns to the right student."""
    entry = status.entry
    if entry.sender:
        suffix = entry.sender.feedback_suffix if is_uploadable(status) else ".html"
        return re.sub(r'[\x00-\x1f<>:"|?*]', "", entry.sender.prefix) + f"feedback{suffix}"
    owner = entry.row["student_id"] or entry.row["file"]
    return re.sub(r"[^\w-]+", "_", owner)[:60] + "_feedback.html"


def render_file(assignment: Assignment, status: SubmissionStatus, suffix: str) -> bytes:
    """Return the feedback in the format of `suffix`, which is one of `_SUFFIXES`."""
    if suffix == ".ipynb":
        cell = v4.new_markdown_cell(
            _render_template("feedback.md", assignment, status), id="feedback"
        )
        return json.dumps(
            v4.new_notebook(cells=[cell], metadata={"kernelspec": KERNELSPEC})
        ).encode()
    page = _render_template("feedback.html", assignment, status).encode(errors="replace")
    if suffix == ".html":
        return page
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("feedback.html", page)
    return buffer.getvalue()


def _render_template(name: str, assignment: Assignment, status: SubmissionStatus) -> str:
    entry, result = status.entry, status.entry.record.result
    questions = []
    for question in assignment.questions:
        score = entry.get_score(question)
        if question.written:
            comments = entry.row[get_comment_column(question.name)].splitlines()
        elif score == result.scores.get(question.name):
            comments = result.comments.get(question.name, [])
        else:
            comments = ["Your teacher gave this mark."]
        lines = [line for line in comments if line.strip()]
        questions.append((_extract_title(question), score, question.points, lines))
    return _TEMPLATES.get_template(name).render(
        assignment=assignment,
        heading=next(
            (_extract_heading(c.source) for c in assignment.template if c.kind == "markdown"), ""
        ),
        status=status,
        owner=" · ".join(filter(None, [status.name, entry.row["student_id"]])),
        questions=questions,
        total=entry.sum_scores(assignment.questions),
        code=entry.sum_scores(assignment.code_questions),
        writing=entry.sum_scores(assignment.written_questions),
        errors=result.errors,
    )


def _extract_title(question: Question) -> str:
    heading = re.sub(r" \([\d.]+ points?.*\)$", "", _extract_heading(question.prompt))
    return heading or question.name


def _extract_heading(text: str) -> str:
    match = re.match(r"#+ (.*)", text)
    return match[1] if match else ""
