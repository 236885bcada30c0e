"""The marking page: what it shows, and what it saves."""

import json
import shutil

import nbformat
import pytest

from linreg_teaching.grading.scores import NUMBER_PATTERN, parse_score
from tests.teaching.grading.factories import (
    HOMEWORKS,
    build_springs,
    edit_table,
    load_parts,
    make_submission,
    read_rows,
    run_homework,
    save_notebook,
    set_answer,
)
from tests.teaching.grading.marking_page import MarkingPage, serve_marking_page
from tools.lab import wait_until

PNG_BASE64 = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQ"
PNG_BASE64 += "DwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
MATHS = [
    "So we get\n$$\na\n+ b\n- c\n$$\nas wanted.",
    r"It is $\pm$2.5 minutes, and then $x$ again.",
    "\\begin{align}\nm &= 2 \\\\\nk &= 3\n\\end{align}",
    r"$\frac{\cancel{n}\,a_1 * b_1}{\cancel{n} * c}$ and $a<b$, $b>c$",
    r"It costs \$5 or \$6; \\(y\\) and `$z$` and **bold** and x<sup>2</sup><br>next",
    "| a | $|b|$ |\n|---|---|\n| 1 | $\\hat\\beta$ |\n\n1. one\n2. two\n\n```python\nx = 1\n```",
    r"$\frac{1}{$ is a slip, and $\nosuchthing$ too.",
]
ESCAPED_HTML = [
    "<script>alert(1)</script>",
    "<style>*{display:none}</style>",
    "a <b and c> d",
    "<!-- hid -->",
]
ESCAPED_HTML += ["<input autofocus id=score>", "x <y"]
MARKUP = [
    "<img src='x' onerror='alert(1)'>",
    "[a](javascript:alert(1))",
    "![far](http://127.0.0.1:9/p.png)",
]
MARKUP += [
    '<p id="score" style="position: fixed; top: 0">mine</p>',
    r"$\href{javascript:alert(1)}{x}$",
]
ANSWERS = {
    "a": "\n\n".join(MATHS),
    "b": "\n\n".join([*ESCAPED_HTML, *MARKUP]),
    "c": f"![](attachment:my%20photo.png) ![p](data:image/png;base64,{PNG_BASE64})",
    "d": r"$\renewcommand{\beta}{Q}\beta$ $$x \label{one} \tag{1}$$",
    "e": r"$\beta$ $$y \label{one} \tag{1}$$",
}
# The rendered text, element structure, and MathML of each formula.
SNAPSHOT_SCRIPT = """(root) => ({
    shape: [...root.querySelectorAll("p, li, td, pre, strong, em, sup, br")].map((e) => e.tagName),
    maths: [...root.querySelectorAll("math")].map((e) => e.outerHTML),
    text: root.textContent.replace(/\\s+/g, ""),
})"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    directory = tmp_path_factory.mktemp("marking")
    for name, text in ANSWERS.items():
        notebook = make_submission("springs", name)
        cell = set_answer(notebook, "q4", text)
        if name == "c":
            cell.attachments = {"my photo.png": {"image/png": PNG_BASE64}}
            notebook.cells.append(nbformat.v4.new_markdown_cell("An afterthought."))
        if name == "d":
            set_answer(notebook, "q5", r"Still $\beta$")
        save_notebook(notebook, directory / "class" / f"{name}.ipynb")
    assert (
        run_homework(
            "grade",
            build_springs(tmp_path_factory.getbasetemp()),
            directory / "class",
            "--out",
            directory / "g.csv",
        )
        == 0
    )
    return directory


@pytest.fixture
def table(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "copy") / "g.csv"


@pytest.fixture
def marking_page(server, table):
    with serve_marking_page(table) as url:
        marking_page = MarkingPage(server.browser, url)
        yield marking_page
        marking_page.close()
    assert not marking_page.errors


def read_columns(table, *columns):
    return [tuple(row[name] for name in columns) for row in read_rows(table)]


def test_an_answer_looks_as_it_did_in_jupyterlab(server, marking_page):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(ANSWERS["a"])])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, server.directory / "essay.ipynb")
    student = server.open("essay.ipynb")
    student.page.locator(".jp-RenderedMarkdown mjx-container").first.wait_for()
    expected = student.page.locator(".jp-RenderedMarkdown").evaluate(SNAPSHOT_SCRIPT)
    student.close()
    actual = marking_page.page.locator("#answer .jp-RenderedHTMLCommon").evaluate(SNAPSHOT_SCRIPT)
    assert actual == expected
    maths = "".join(expected["maths"])
    assert all(part in maths for part in ("<mtable", "updiagonalstrike", "±"))
    assert expected["shape"].count("LI") == 2
    fonts = "[...document.fonts].some((f) => /MJX/.test(f.family) && f.status === 'loaded')"
    marking_page.page.wait_for_function(fonts)


def test_student_html_is_escaped(marking_page):
    text_content = marking_page.select_student("b")
    assert all(text in text_content for text in [*ESCAPED_HTML, "mine", "127.0.0.1:9/p.png"])
    assert not marking_page.page.locator(
        "#answer :is(script, style, input, img, [href], #score)"
    ).count()
    base_url = marking_page.page.url.partition("#")[0]
    assert all(url.startswith(base_url) for url in marking_page.requests)


def test_images_and_text_outside_questions_are_rendered(marking_page):
    text_content = marking_page.select_student("c")
    assert "An afterthought." in text_content
    assert "base64" not in text_content
    images_loaded = (
        "[...document.querySelectorAll('#answer img')].map((e) => e.naturalWidth).join() === '1,1'"
    )
    marking_page.page.wait_for_function(images_loaded)


def test_macros_do_not_leak_between_submissions(marking_page):
    def read_maths():
        return "".join(marking_page.page.locator("#answer math").all_text_contents())

    marking_page.select_student("d")
    assert read_maths() == "Q(1)x"
    marking_page.select_student("e")
    assert read_maths() == "β(1)y"
    marking_page.press_keys("]")
    marking_page.select_student("d")
    assert read_maths() == "Q"


def test_every_rubric_is_typeset(marking_page):
    texts = [
        q.prompt + "\n\n" + q.guide
        for n in HOMEWORKS
        for q in load_parts(n).assignment.written_questions
    ]
    script = """async (texts) => {
        const box = document.querySelector("#answer");
        box.replaceChildren();
        const {loadRenderer} = await import("./lab.js");
        const renderer = await loadRenderer("");
        for (const text of texts) await renderer.render(box, text);
        return [box.innerText, box.querySelectorAll("mjx-merror").length];
    }"""
    text, error_count = marking_page.page.evaluate(script, texts)
    assert not error_count
    assert not set(text) & set("$\\")


def test_scores_and_comments_are_entered_by_keyboard(marking_page, table):
    marking_page.type_text("1,5\t-1 for units")
    marking_page.press_keys("Shift+Enter")
    marking_page.type_text("Say why.\n2")
    marking_page.press_keys("Alt+2", "Alt+1", "Alt+1", "Enter")
    marking_page.type_text("0\twhy")
    marking_page.press_keys("Alt+1", "Escape", "ArrowUp", "ArrowUp")
    marking_page.wait_until_saved()
    assert read_columns(table, "q4", "q4 comment")[:4] == [
        ("1.5", "'-1 for units\nSay why."),
        ("2", "Say why."),
        ("0", "Say why."),
        ("", ""),
    ]
    assert marking_page.page.input_value("#comment") == "-1 for units\nSay why.\n"
    assert "3 of 5" in marking_page.page.inner_text("#tabs")


def test_an_invalid_score_is_not_saved_and_blocks_navigation(marking_page, table):
    for invalid_text in ("22", "good", "-1", "1e0"):
        marking_page.type_text(invalid_text)
        marking_page.press_keys("Enter", "ArrowDown", "]")
        assert marking_page.page.input_value("#score") == invalid_text
        marking_page.press_keys("Escape")
    marking_page.wait_until_saved()
    assert read_columns(table, "q4", "q5") == [("", "")] * 5
    marking_page.wait_for_answer()
    marking_page.page.click("#answer")
    marking_page.type_text("1\n1\n1\n1\n1\n2")  # The last key is one too many.
    marking_page.wait_until_saved()
    assert read_columns(table, "q4", "q5") == [("1", "")] * 5


def test_the_page_accepts_the_same_scores_as_the_server(marking_page):
    texts = ["", ".", "0", "2,", " 2.50 ", "2.51", ".5", "02", "10", "10.01", "9,99", "-1", "1e0"]
    script = """async ([question, texts]) => {
        const {isValidScore} = await import("./scores.js");
        return texts.map((text) => isValidScore(text, question));
    }"""
    for maximum in (0.5, 2.5, 10):
        question = {"score_pattern": NUMBER_PATTERN, "points": maximum}
        expected = [parse_score(text, maximum) is not None for text in texts]
        assert marking_page.page.evaluate(script, [question, texts]) == expected


def test_closing_the_tab_or_the_command_loses_nothing(server, table):
    with serve_marking_page(table) as url:
        marking_page = MarkingPage(server.browser, url)
    marking_page.type_text("2")
    marking_page.page.get_by_text("Not saved yet").wait_for()
    with serve_marking_page(table):
        marking_page.wait_until_saved()
        marking_page.type_text("\tThe last words")
        marking_page.page.close()
        wait_until(lambda: read_columns(table, "q4", "q4 comment")[0] == ("2", "The last words"))
    marking_page.close()


def test_a_late_file_is_graded_while_the_page_is_open(marking_page, table, tmp_path_factory):
    build = build_springs(tmp_path_factory.getbasetemp())
    marking_page.type_text("2\n")
    late = save_notebook(make_submission("springs", "late"), table.parent / "late" / "f.ipynb")
    assert run_homework("grade", build, late, "--out", table) == 0
    marking_page.type_text("1\n")
    marking_page.wait_until_saved()
    marking_page.page.evaluate("dispatchEvent(new Event('focus'))")
    marking_page.page.get_by_text("2 of 6").wait_for()
    assert read_columns(table, "q4") == [("2",), ("1",), *[("",)] * 4]


def test_a_resubmission_is_graded_while_the_page_is_open(marking_page, table, tmp_path_factory):
    notebook = make_submission("springs", "a")
    set_answer(notebook, "q4", ANSWERS["a"])
    set_answer(notebook, "q5", "A new answer.")
    file = save_notebook(notebook, table.parent / "again" / "a.ipynb")
    build = build_springs(tmp_path_factory.getbasetemp())
    assert run_homework("grade", build, file, "--out", table) == 0
    marking_page.type_text("1.5")
    marking_page.wait_until_saved()
    marking_page.type_text("]2")
    marking_page.page.get_by_text("Not counted").wait_for()
    assert "newer notebook" in marking_page.page.inner_text("#error")
    assert read_columns(table, "student_id", "decision", "q4", "q5")[-1] == ("a", "", "1.5", "")


def test_a_double_click_decides_one_file(server, table):
    edit_table(table, lambda _: {"status": "timeout", "total": ""})
    with serve_marking_page(table) as url:
        marking_page = MarkingPage(server.browser, f"{url}#2/")
        page = marking_page.page
        page.get_by_role("button", name="Set aside").click()
        page.locator("#guide h2", has_text="b.ipynb").wait_for()
        page.get_by_role("button", name="Set aside").hover()
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        marking_page.wait_until_saved()
        marking_page.close()
    assert read_columns(table, "decision") == [("set aside",), *[("",)] * 4]


def test_the_api_requires_the_secret_path(marking_page):
    root, request = marking_page.page.url.rsplit("/", 3)[0], marking_page.page.request
    assert request.get(f"{root}/api/students").status == 404
    assert request.post(f"{root}/api/change", data=json.dumps({})).status == 404


def test_reference_submissions_render(server, shared, tmp_path):
    inputs, table = shared / "inputs" / "homework", tmp_path / "g.csv"
    assert run_homework("build", inputs / "quiz.ipynb", "--out", tmp_path) == 0
    assert run_homework("grade", tmp_path, inputs / "submissions", "--out", table) == 0
    with serve_marking_page(table) as url:
        marking_page = MarkingPage(server.browser, url)
        assert "begin" not in marking_page.select_student("small09")
        assert marking_page.page.locator("#answer mtr").count() == 2
        assert "base64" not in marking_page.select_student("small08")
        marking_page.page.wait_for_function(
            "document.querySelector('#answer img').naturalWidth === 8"
        )
        marking_page.press_keys("]")
        assert marking_page.select_student("small07").startswith("Answer to q3.")
        marking_page.close()
