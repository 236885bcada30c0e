"""docs/api.md: its examples run, and its tables agree with the package."""

import inspect
import re
from pathlib import Path

import linreg_lesson as ll
from tools.build_notebooks import SOURCES

PAGE = (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")


def parse_table(heading):
    """Return the rows of the first table under `heading`, as lists of cells."""
    lines = re.search(rf"# {heading}\n.*?---\|\n(.*?)\n\n", PAGE, re.DOTALL)[1].splitlines()
    return [[cell.strip() for cell in line[1:-1].split("|")] for line in lines]


def extract_code_names(cell):
    return re.findall(r"`(\w+)`", cell)


def test_examples_run_and_produce_documented_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for example in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(example, namespace)
    assert (tmp_path / "residuals.png").exists()
    assert list(namespace["w"].y) == list(namespace["engel"].food + 100)
    assert "Yours" in namespace["w"].scene().readouts


def test_every_explorable_is_listed_with_its_lessons_and_valid_parameters():
    rows = {row[0].strip("`"): row for row in parse_table("Explorables")}
    assert sorted(rows) == sorted(ll.explore.NAMES)
    lessons = {path.name[:2]: path.read_text("utf-8") for path in sorted(SOURCES.glob("*.md"))}
    for name, (_, lesson_numbers, _, arguments) in rows.items():
        assert lesson_numbers.split(", ") == [
            n for n in lessons if f"ll.explore.{name}(" in lessons[n]
        ]
        assert set(extract_code_names(arguments)) <= set(
            inspect.signature(getattr(ll.explore, name)).parameters
        )


def test_drag_points_parameters_and_point_limit_are_documented():
    documented_names = [
        name for row in parse_table("drag_points") for name in extract_code_names(row[0])
    ]
    assert sorted(documented_names) == sorted(inspect.signature(ll.explore.drag_points).parameters)
    assert f"The limit is {ll.explore.MAX_POINTS:,} points" in PAGE


def test_datasets_have_documented_rows_and_columns():
    for call, rows, columns in parse_table("Data"):
        frame = eval(call.strip("`"), vars(ll.datasets))
        assert (f"{len(frame):,}", sorted(frame)) == (rows, sorted(extract_code_names(columns)))


def test_plots_accept_documented_parameters():
    for call, _ in parse_table("Plots"):
        name, *arguments = re.findall(r"[`( ](\w+)", call)
        assert set(arguments) <= set(inspect.signature(getattr(ll.plots, name)).parameters)
