"""Menus for choosing a file and its columns, and for answering what read_table asks about it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ipywidgets

from linreg_lesson.paths import DATA
from linreg_lesson.tables.questions import AmbiguousTableError, Question, ReadContext

from .fit_spec import SCALES, FitSpec

if TYPE_CHECKING:
    import pandas as pd

SUFFIXES = {".csv", ".tsv", ".tab", ".txt", ".dat", ".rdb", ".xlsx", ".xlsm", ".xls", ".ods"}
MENU_LABELS = {"file": "File", "x": "x", "x_scale": "x scale", "y": "y", "y_scale": "y scale"}
MENU_LABELS |= {"group": "Groups", "also": "More x"}
QUESTION_MENU_COUNT = 8  # The last menu lists the remaining questions.
UNANSWERED = "Choose…"
type Options = dict[str, Any]  # Values by option label.
type Menu = tuple[str, Options, str | None]  # (description, options, selected label)


class Picker:
    """Holds the current `spec`, and its `table` or the `error` that loading the file raised."""

    def __init__(self, spec: FitSpec) -> None:
        self.spec = spec
        self._questions: dict[tuple[str, str], Question] = {}
        self._menus: list[tuple[str, ipywidgets.Dropdown]] = []
        self._options: dict[ipywidgets.Dropdown, Options] = {}
        self._is_updating = False
        self._load_table(keep_names=True)  # A mistyped name should be reported, not replaced.

    def select_options(self, **choices: Any) -> None:
        """Update fields of `spec`. Selecting y's column as x, or the reverse, swaps the two."""
        needs_reload, previous = choices.keys() & {"file", "arguments"}, self.spec
        if "file" in choices:
            previous, self._questions = FitSpec(Path(choices.pop("file"))), {}
        for key, other in ("x", "y"), ("y", "x"):
            if choices.get(key) == getattr(previous, other) and other not in choices:
                choices |= {
                    "x": previous.y,
                    "y": previous.x,
                    "x_scale": previous.y_scale,
                    "y_scale": previous.x_scale,
                }
        updated = replace(previous, **choices)
        also = (updated.also,) if isinstance(updated.also, str) else updated.also
        also = tuple(name for name in also if name not in (updated.x, updated.y, updated.group))
        group = "" if updated.group in (updated.x, updated.y) else updated.group
        self.spec = replace(updated, also=also, group=group)
        if needs_reload:
            self._load_table(keep_names=False)

    def _load_table(self, keep_names: bool) -> None:
        """List the files and read `spec.file`. Unless `keep_names`, reset unknown column names."""
        from linreg_lesson.tables.table import load_table

        self.files = [*_list_table_files(Path()), *_list_table_files(DATA), self.spec.file]
        self.table: pd.DataFrame | None = None
        self.error: Exception | None = None
        context = ReadContext(self.spec.arguments)
        try:
            self.table = load_table(self.spec.file.expanduser(), context)
        except (ValueError, OSError) as error:
            self.error = error
        # An answer can eliminate its question. Retain the menu, so that the answer can be changed.
        arguments = self.spec.arguments
        questions = {
            (question.argument, question.subject): question for question in context.questions
        }
        self._questions = {
            key: question
            for key, question in (self._questions | questions).items()
            if key in questions
            or question.argument in arguments
            and question.get_selected_choice(arguments)
            if not question.cause.endswith("is a footnote.")  # A footnote cannot be data.
        }
        if self.table is None:
            return
        if not keep_names and not set(self.spec.columns) <= set(self.table.columns):
            self.spec = replace(self.spec, x="", y="", group="", also=())
        x, y = _choose_default_columns(self.table, self.spec.x, self.spec.y)
        self.spec = replace(self.spec, x=x, y=y)

    def _is_relevant_to_fit(self, question: Question) -> bool:
        return self.table is None or question.column in ("", *self.spec.columns)

    def describe_error(self, error: Exception | None) -> str:
        """Return the message for `error`, referring to menus instead of read_table's arguments."""
        if not isinstance(error, AmbiguousTableError):
            return rewrite_message_for_menus(str(error))
        questions = list(filter(self._is_relevant_to_fit, error.questions))
        causes = " ".join(question.cause for question in questions[:QUESTION_MENU_COUNT])
        return f"{causes} Answer above, where a menu says “{UNANSWERED}”."

    def create_menus(self, on_choice: Callable[[dict[str, Any]], None]) -> list[ipywidgets.Widget]:
        def on_value_change(key: str, change: dict[str, Any]) -> None:
            if not self._is_updating:
                on_choice({key: self._options[change["owner"]][change["new"]]})

        for key in [*MENU_LABELS, *["arguments"] * QUESTION_MENU_COUNT]:
            menu = ipywidgets.Dropdown(description=MENU_LABELS.get(key, ""))
            self._menus.append((key, menu))
            menu.observe(partial(on_value_change, key), "value")
        self.update_menus()
        return [menu for _, menu in self._menus]

    def update_menus(self) -> None:
        questions = iter(self._build_question_menus())
        # Setting options fires value changes that the observer must ignore.
        self._is_updating = True
        try:
            for key, menu in self._menus:
                if key == "arguments":
                    label, options, selected = next(questions, ("", {}, None))
                else:
                    label, options = MENU_LABELS[key], self._list_options(key)
                    value = getattr(self.spec, key)
                    selected = next((text for text in options if options[text] == value), None)
                # Setting options selects the first. Send options and value in one message, or a
                # concurrent selection of the first option would fire no change event.
                with menu.hold_sync():
                    if list(menu.options) != list(options):
                        menu.options = list(options)
                    menu.description, menu.value = label, selected
                self._options[menu] = options
                menu.layout.display = None if options else "none"
        finally:
            self._is_updating = False

    def _list_options(self, key: str) -> Options:
        spec = self.spec
        if key == "file":
            return {f"Example: {p.name}" if p.parent == DATA else str(p): p for p in self.files}
        if self.table is None:
            return {}
        if key not in ("group", "also"):
            return {name: name for name in (self.table.columns if key in ("x", "y") else SCALES)}
        others = [name for name in self.table.columns if name not in (spec.x, spec.y)]
        if key == "group":
            return {"(none)": ""} | {name: name for name in others} if others else {}
        changes = {", ".join(spec.also) or "(none)": spec.also}
        for name in others:
            remaining = tuple(other for other in spec.also if other != name)
            changes |= (
                {f"add {name}": (*remaining, name)}
                if remaining == spec.also
                else {f"remove {name}": remaining}
            )
        return changes if others else {}

    def _build_question_menus(self) -> list[Menu]:
        current, menus = self.spec.arguments, list[Menu]()
        questions = [
            question
            for question in self._questions.values()
            if self._is_relevant_to_fit(question) or not question.has_default
        ]
        # On overflow, unresolved questions go first. Otherwise the menus keep their positions.
        if len(questions) >= QUESTION_MENU_COUNT:
            questions.sort(
                key=lambda question: (
                    bool(question.get_selected_choice(current)),
                    not self._is_relevant_to_fit(question),
                )
            )
        for question in questions:
            # Another sheet has other lines and columns, to which no earlier answer applies.
            base_arguments = {} if question.argument == "sheet" else current
            options = {
                choice: question.apply_choice(choice, base_arguments) for choice in question.choices
            }
            selected = question.get_selected_choice(current) or UNANSWERED
            menus.append((question.subject, options | {selected: current}, selected))
        overflow = {
            f"{subject}: {choice}": arguments
            for subject, options, selected in menus[QUESTION_MENU_COUNT - 1 :]
            for choice, arguments in options.items()
            if choice != selected
        }
        overflow_menu = [("Others", {"Change…": current} | overflow, "Change…")] if overflow else []
        return menus[: QUESTION_MENU_COUNT - 1] + overflow_menu


def rewrite_message_for_menus(message: str) -> str:
    """Replace advice about Python arguments in `message` with the equivalent menu."""
    message = re.sub(r"name another: encoding=.*", "pick another in the Letters menu.", message)
    message = re.sub(r"write C\(\w+\)\.$", "choose it in the Groups menu.", message)
    formula_advice = 'To compare groups with no other x, use a cell: ll.ols("y ~ group", data=…).'
    message = message.replace("use it as groups.", f"use it as groups. {formula_advice}")
    advice = r"give read_table missing=\[.*\] if it is missing"
    return re.sub(advice, "choose “missing” in its menu", message)


def _list_table_files(directory: Path) -> list[Path]:
    """Return the table files in `directory`, excluding hidden files and Excel's ~$ lock files."""
    paths = (path for path in directory.iterdir() if not path.name.startswith((".", "~$")))
    return sorted(path for path in paths if path.suffix.lower() in SUFFIXES and path.is_file())


def _choose_default_columns(table: pd.DataFrame, x: str, y: str) -> tuple[str, str]:
    """Default an empty `x` or `y` to the first non-text columns, preferring dates for `x`."""
    import pandas as pd

    from linreg_lesson.tables.frame import UnresolvedValue

    def is_text_column(name: str) -> bool:
        cells = table[name].dropna().head(1000)
        values = [cell.value if isinstance(cell, UnresolvedValue) else cell for cell in cells]
        return pd.api.types.infer_dtype(values) == "string"

    unused = sorted((name for name in table.columns if name not in (x, y)), key=is_text_column)
    if not x and unused:
        x = next((name for name in unused[:2] if table[name].dtype.kind == "M"), unused[0])
    y_candidates = (name for name in unused if name != x and table[name].dtype.kind != "M")
    return x or y, y or next(y_candidates, x)
