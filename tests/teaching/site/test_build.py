"""Unit tests of the site generator. None starts a browser."""

import base64
import hashlib
import io
import json
import tarfile
import zipfile
from gzip import compress, decompress

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from linreg_lesson.datasets import river
from linreg_lesson.paths import NOTEBOOKS
from linreg_teaching.site import (
    lazy_modules,
    nodejs,
    output,
    packs,
    prose,
    pyodide,
    runtime,
    search,
)
from linreg_teaching.site.cells import read_cells
from linreg_teaching.site.course import read_course
from linreg_teaching.site.page import Page, get_prerender_sources
from linreg_teaching.site.prerender import execute_in_subprocess
from tools.website import serve_site


def create_chapter(directory, *cells):
    opening = new_markdown_cell("# 01 · A title\n\nA hook.\n\n**5 minutes.**")
    nbformat.write(new_notebook(cells=[opening, *cells]), directory / "01_first.ipynb")
    return read_course(directory)[0]


def render_page(chapter):
    return Page(
        chapter, execute_in_subprocess(chapter.name, get_prerender_sources(chapter)), ["pandas"]
    )


def test_read_course_finds_every_student_notebook():
    chapters = read_course(NOTEBOOKS)
    expected = {path.stem for path in NOTEBOOKS.glob("**/*.ipynb") if ".ipynb_" not in str(path)}
    assert {chapter.name for chapter in chapters} == expected
    lessons = [chapter for chapter in chapters if chapter.kind == "lesson"]
    assert [lesson.number for lesson in lessons] == [lesson.name[:2] for lesson in lessons]
    assert all(
        lesson.summary and lesson.task_keys and lesson.part != "Lessons" for lesson in lessons
    )


def test_homework_has_a_task_for_every_question():
    for chapter in read_course(NOTEBOOKS):
        if chapter.kind == "homework":
            question_names = {cell.node.metadata.get("homework") for cell in chapter.cells} - {""}
            assert {key.split(":")[1] for key in chapter.task_keys} == question_names
            assert [cell.role for cell in chapter.cells].count("identity") == 1


def test_notebook_with_solutions_is_rejected(tmp_path):
    with pytest.raises(ValueError, match="holds solutions"):
        create_chapter(tmp_path, new_code_cell("x = 1  # SOLUTION"))


def test_course_files_exclude_grading_code():
    names = runtime.collect_course_files()
    assert "linreg_lesson/regression/least_squares.py" in names
    assert [name for name in names if "grading" in name or "instructor" in name] == []


def test_cell_keys_are_stable_when_cells_are_inserted_or_reworded():
    def get_cell_keys(*sources):
        return [cell.key for cell in read_cells(new_notebook(cells=[*map(new_code_cell, sources)]))]

    first = get_cell_keys("x = 1", "x = 1", 'a = ...\n\nll.check("a", a)')
    assert len(set(first)) == 3
    assert (
        get_cell_keys("new", "x = 1", "x = 1", 'a = ...  # in cm\n\nll.check("a", a)')[1:] == first
    )


@pytest.mark.slow
def test_page_applies_cell_tags_captions_and_output_limits(tmp_path):
    def make_tag_metadata(tag):
        return {"metadata": {"tags": [tag]}}

    absent = new_code_cell("import absent", **make_tag_metadata("needs-absent"))
    absent.outputs = [nbformat.v4.new_output("stream", text="<stored>")]
    page = render_page(
        create_chapter(
            tmp_path,
            new_markdown_cell("Open the Kernel menu.", **make_tag_metadata("jupyter-only")),
            new_code_cell("import linreg_lesson as ll, pandas\nll.plots.scatter([1, 2], [3, 5])"),
            new_markdown_cell("*Two **rising** points.*\n\n## Kept\n\n[On](../02_next.ipynb#A)"),
            new_markdown_cell("## For slides\n\nText.", **make_tag_metadata("slide-title")),
            absent,
            new_code_cell("for i in range(10**5): print(i)"),
            new_markdown_cell("The end.\n\n---\n\n[Formulas](formulas.md) · Next"),
        )
    )
    _, explorable, after, slide, stored, truncated, end = page.blocks
    assert (explorable.alt, explorable.required_imports) == ("Two rising points.", ["pandas"])
    assert "data-scene" in explorable.html
    assert "rising" not in after.html and 'href="02_next.html#A"' in after.html
    assert [heading.anchor for heading in page.headings] == ["Kept"]
    assert '<h2 class="slide-only">' in slide.html
    assert "&lt;stored&gt;" in stored.html
    assert len(truncated.html) < 60_000 and "The rest is not shown" in truncated.html
    assert prose.strip_html(end.html) == "The end."


@pytest.mark.slow
def test_traceback_names_cells_and_omits_library_frames():
    unsolved = "import linreg_lesson as ll\nfirst_prediction = ...\nll.hint('first_prediction')"
    sources = ["def f():\n    1 / 0", "f()", "x = (", unsolved, "first_prediction + 1"]
    _, called, unclosed, _, early = (
        each["html"] for each in execute_in_subprocess("errors", sources).results
    )
    assert "This cell, line 1\n" in called and "Another cell, line 2, in f" in called
    assert called.endswith("<b>ZeroDivisionError: division by zero</b></pre>")
    assert "This cell, line 1" in unclosed and "<b>SyntaxError" in unclosed
    assert "not solved yet" in early and "TypeError" not in early


@pytest.mark.slow
def test_page_uses_simulated_river_when_record_is_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("LINREG_LESSON_DATA", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    if any(name.endswith(river.FILE_NAME) for name in runtime.collect_course_files()):
        pytest.skip("the record is in data/")
    page = render_page(next(each for each in read_course(NOTEBOOKS) if "cuyahoga" in each.name))
    outputs = "".join(block.html for block in page.blocks if block.cell.is_code)
    assert "Simulated data." in outputs and "Simulated river" in outputs
    assert not any(block.fallback_png for block in page.blocks)


def test_search_index_excludes_details_elements():
    html = prose.ProseRenderer().render_markdown(
        "## Why\n\nAsk.\n\n<details><summary>Answer</summary>42</details>"
    )
    match = list(search.iter_sections("a.html", "A", html))[-1]
    assert (match["url"], match["heading"], match["text"]) == ("a.html#Why", "Why", "Ask.")


def test_rebuild_replaces_only_generated_files(tmp_path):
    (tmp_path / "CNAME").write_text("example.org")
    output.write_site(tmp_path, {"index.html": b"1", "assets/old/a.js": b""})
    (tmp_path / "syllabus.pdf").write_text("mine")
    output.write_site(tmp_path, {"index.html": b"2"})
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {"CNAME", "syllabus.pdf", "index.html", output.FILE_LIST_NAME}
    assert (tmp_path / "index.html").read_bytes() == b"2"


def test_non_empty_output_directory_is_rejected(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(ValueError, match="contains other files"):
        output.write_site(tmp_path, {"index.html": b""})
    assert (tmp_path / "index.html").read_text() == "mine"


def test_pack_path_changes_with_its_contents(tmp_path, monkeypatch):
    monkeypatch.setenv("LINREG_LESSON_CACHE", str(tmp_path))
    sources = ({"a.py": text, "a/tests/b.py": b""} for text in (b"1", b"2", b"1"))
    created_packs = [
        packs.pack_files("p", packs.map_runtime_files("lib", files)) for files in sources
    ]
    assert created_packs[0] == created_packs[2] and created_packs[0].path != created_packs[1].path
    with tarfile.open(fileobj=io.BytesIO(decompress(created_packs[0].data))) as tar:
        assert tar.getnames() == ["lib/a.py"]


def test_only_listed_lazy_modules_are_extracted():
    retained = [
        "tracemalloc.py",
        "site-packages/pandas/io/xml.py",
        "site-packages/scipy/io_like.py",
    ]
    lazy_paths = {"trace": "trace.py", "scipy.io": "site-packages/scipy/io/matlab/_mio.so"}
    files = packs.map_runtime_files(
        "lib/python3.12", dict.fromkeys([*retained, *lazy_paths.values()], b"")
    )
    extracted = lazy_modules.extract_lazy_modules(files)
    assert extracted == {
        module: {f"lib/python3.12/{path}": b""} for module, path in lazy_paths.items()
    }
    assert list(files) == [f"lib/python3.12/{path}" for path in retained]


def test_missing_or_old_node_is_reported(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ValueError, match="needs Node.js 26 or later, and `node` is not on PATH"):
        nodejs.install_packages()
    (node := tmp_path / "node").write_text("#!/bin/sh\necho v22.1.0")
    node.chmod(0o755)
    with pytest.raises(ValueError, match=r"needs Node.js 26 or later, but .* is v22\.1\.0"):
        nodejs.install_packages()


def test_lock_file_has_hashes_and_no_registry_urls():
    lock = json.loads((nodejs.FRONTEND_DIRECTORY / "package-lock.json").read_bytes())
    entries = [entry for path, entry in lock["packages"].items() if path]
    assert all("integrity" in entry and "resolved" not in entry for entry in entries)


@pytest.fixture
def mock_registry(tmp_path, monkeypatch):
    """A loopback server that mocks the npm registry and Pyodide's CDN."""
    served = tmp_path / "served"
    served.mkdir()
    with zipfile.ZipFile(wheel := served / "numpy.whl", "w") as archive:
        archive.writestr("numpy/__init__.py", "")
    entry = {"file_name": wheel.name, "sha256": compute_sha256(wheel), "depends": []}
    lock = {"info": {"version": pyodide.VERSION}, "packages": {"numpy": entry}}
    (served / pyodide.LOCK_FILE).write_text(json.dumps(lock))
    package = {"name": "pyodide", "version": pyodide.VERSION}
    (served / "package.json").write_text(json.dumps(package))
    with tarfile.open(core := served / "core.tgz", "w:gz") as tar:
        tar.add(served / "package.json", "package/package.json")
        for name in (pyodide.LOCK_FILE, *pyodide.CORE_FILES):
            (served / name).touch()
            tar.add(served / name, f"package/{name}")
    (served / "pyodide.mjs").unlink()
    integrity = "sha512-" + base64.b64encode(hashlib.sha512(core.read_bytes()).digest()).decode()
    root = {"dependencies": {"pyodide": pyodide.VERSION}}
    packages = {
        "": root,
        "node_modules/pyodide": {"version": pyodide.VERSION, "integrity": integrity},
    }
    (frontend := tmp_path / "frontend").mkdir()
    (frontend / "package.json").write_text(json.dumps(root))
    (frontend / "package-lock.json").write_text(
        json.dumps({"lockfileVersion": 3, "packages": packages})
    )
    with serve_site(served) as server:
        versions = {pyodide.VERSION: package | {"dist": {"tarball": server.url + core.name}}}
        (served / "pyodide").write_text(json.dumps({"name": "pyodide", "versions": versions}))
        settings = {
            "registry": server.url,
            "cache": str(tmp_path),
            "update_notifier": "false",
            "fetch_retries": "0",
        }
        for name, value in settings.items():
            monkeypatch.delenv(f"NPM_CONFIG_{name.upper()}", raising=False)
            monkeypatch.setenv(f"npm_config_{name}", value)
        monkeypatch.setattr(pyodide, "DISTRIBUTION_URL", server.url.rstrip("/"))
        monkeypatch.setattr(nodejs, "FRONTEND_DIRECTORY", frontend)
        monkeypatch.setenv("LINREG_LESSON_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv(pyodide.DIRECTORY_VARIABLE, raising=False)
        monkeypatch.delenv("LINREG_LESSON_OFFLINE")
        yield server


def compute_sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def test_pyodide_is_downloaded_once(mock_registry):
    assert pyodide.Pyodide().read_package("numpy") == {"numpy/__init__.py": b""}
    mock_registry.blocked_paths.add("/")
    assert pyodide.Pyodide().read_package("numpy") == {"numpy/__init__.py": b""}


def test_npm_install_is_skipped_offline_and_verifies_integrity(mock_registry, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ValueError, match="forbids a download"):
        patch.setenv("LINREG_LESSON_OFFLINE", "1")
        nodejs.install_packages()
    assert mock_registry.bytes_sent == 0
    archive = mock_registry.directory / "core.tgz"
    original = archive.read_bytes()
    archive.write_bytes(compress(decompress(original), 1))
    with pytest.raises(ValueError, match="EINTEGRITY"):
        nodejs.install_packages()
    archive.write_bytes(original)
    directory = nodejs.install_packages()
    monkeypatch.setenv("LINREG_LESSON_OFFLINE", "1")
    assert nodejs.install_packages() == directory
    assert not (nodejs.FRONTEND_DIRECTORY / "node_modules").exists()


def test_failed_or_corrupt_download_raises(mock_registry):
    mock_registry.blocked_paths.add("numpy")
    with pytest.raises(ValueError, match="could not be downloaded"):
        pyodide.Pyodide().read_package("numpy")
    mock_registry.blocked_paths.clear()
    (mock_registry.directory / "numpy.whl").write_text("something else")
    with pytest.raises(ValueError, match="wrong SHA-256"):
        pyodide.Pyodide().read_package("numpy")


def test_configured_pyodide_directory_is_verified_without_downloads(mock_registry, monkeypatch):
    monkeypatch.setenv(pyodide.DIRECTORY_VARIABLE, str(mock_registry.directory))
    with pytest.raises(ValueError, match="has no pyodide.mjs"):
        pyodide.Pyodide()
    for name in pyodide.CORE_FILES:
        (mock_registry.directory / name).touch()
    (mock_registry.directory / "numpy.whl").write_text("something else")
    with pytest.raises(ValueError, match="lock file"):
        pyodide.Pyodide().read_package("numpy")
    (mock_registry.directory / "numpy.whl").unlink()
    assert not pyodide.Pyodide().has_package("numpy") and mock_registry.bytes_sent == 0
