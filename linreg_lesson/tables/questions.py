"""Ambiguities in a file, and the `read_table` arguments that resolve them."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from ..regression import FitError

type Flags = Collection[Any] | Mapping[Any, bool]  # A collection maps each item to True.
_DATE_MODES = ("as written", "year first", "swapped", "hours", "minutes", "overnight")


class TableError(ValueError):
    """A file that cannot be read as a table."""


@dataclass(frozen=True)
class Question:
    """One ambiguity, and the values of the `read_table` parameter `argument` that resolve it."""

    subject: str  # The menu's label.
    cause: str
    argument: str
    choices: dict[str, Any]  # Argument values by choice label, most likely first.
    column: str = ""  # "" if the question concerns the whole table.
    has_default: bool = False  # Whether the first choice applies when there is no answer.
    values: tuple[float, ...] = ()  # The ambiguous values, or () for the whole column.

    def apply_choice(self, choice: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Return a copy of `arguments` that answers this question with `choice`."""
        if isinstance(value := self.choices[choice], dict):
            value = normalize_flags(arguments.get(self.argument)) | value
            value = list(value) if set(value.values()) == {True} else value
        return {**arguments, self.argument: value}

    def get_selected_choice(self, arguments: Mapping[str, Any]) -> str | None:
        """Return the choice that `arguments` selects, else the default choice, else None."""
        answers = normalize_flags(argument := arguments.get(self.argument))
        answers = {(self.column, key): flag for key, flag in answers.items()} | answers
        absent_flag = False if argument in ([], ()) else None
        for choice, value in self.choices.items():
            flags = value if isinstance(value, dict) else {value: True}
            if all(answers.get(key, absent_flag) == flag for key, flag in flags.items()):
                return choice
        return next(iter(self.choices)) if self.has_default else None


class AmbiguousTableError(TableError, FitError):
    """A file with more than one interpretation. `questions` lists the unresolved ambiguities."""

    def __init__(self, message: str, questions: Collection[Question] = ()) -> None:
        super().__init__(message)
        self.questions = list(questions)


class ReadContext:
    """The state of one `read_table` call: its arguments, notes, questions and inferred format."""

    def __init__(self, arguments: dict[str, Any]) -> None:
        self.arguments = arguments = defaultdict(lambda: None, arguments)
        self.sep, skip = arguments["sep"], normalize_flags(arguments["skip"])
        if arguments["decimal"] not in (None, ".", ","):
            raise TableError(f'decimal must be "." or ",", not {arguments["decimal"]!r}.')
        if set(normalize_flags(arguments["dates"]).values()) - set(_DATE_MODES):
            raise TableError(f"dates must map each column to one of {_DATE_MODES}.")
        if self.sep is not None and len(self.sep) != 1:
            raise TableError(f"sep must be one character, not {self.sep!r}.")
        if not all(isinstance(key, range) or hasattr(key, "__index__") for key in skip):
            raise TableError("skip must list lines of the file by number, such as [7, 8].")
        self.skipped_lines = {line for key in skip if skip[key] for line in normalize_flags(key)}
        self.notes: list[str] = []
        self.questions: list[Question] = []
        self.unresolved_questions: list[Question] = []
        self.metadata: list[str] = []  # Text of comments, titles and footnotes.
        self.decimal_separators: set[str] = set()  # Those observed in the file.
        self.formula_lines: set[int] = set()  # Rows whose formulas aggregate the rows above.

    def get_missing_values(self, column: str) -> list[Any]:
        """Return the `missing` values for `column`: bare values, and those paired with its name."""
        flags = normalize_flags(self.arguments["missing"])
        pairs = [key if isinstance(key, tuple) else (column, key) for key in flags if flags[key]]
        return [pair[1] for pair in pairs if pair[0] == column and flags.get(pair, True)]

    def ask_question(self, *fields: Any, **named_fields: Any) -> Any:
        """Record a Question. Return its selected choice's value, or the first, to read on."""
        self.questions.append(question := Question(*fields, **named_fields))
        if not (choice := question.get_selected_choice(self.arguments)):
            self.unresolved_questions.append(question)
        return question.choices[choice or next(iter(question.choices))]

    def flag_sentinel(self, column: str, value: Any, key: Any, lines: Collection[int]) -> None:
        """Ask whether `value` in `column` is missing or real. `key` is its entry in `missing`."""
        cause = f"In {column!r}, {value} {format_lines(lines)} may be a code for a missing value."
        choices = {"missing": {key: True}, "a real value": {key: False}}
        values = () if isinstance(value, str) else (value,)
        self.ask_question(f"{value} in {column}", cause, "missing", choices, column, values=values)

    def should_skip(self, lines: int | range, text: str, reason: str, is_certain: bool) -> bool:
        """Return whether to skip `lines`, recording a question so that `skip` can override it."""
        span = f"s {lines[0]} to {lines[-1]}" if isinstance(lines, range) else f" {lines}"
        is_listed = self.skipped_lines.issuperset(normalize_flags(lines))
        choices = {"not data": {lines: True}, "data": {lines: False}}
        cause, has_default = f"Line{span}, {text}, {reason}.", is_certain or is_listed
        flags = self.ask_question(f"Line{span}", cause, "skip", choices, "", has_default)
        if flags[lines] and not is_listed:
            self.notes.append(f"Left out line{span}, {text}, which {reason}.")
        return bool(flags[lines])

    def build_error(self) -> AmbiguousTableError:
        lines, likely_arguments = [], dict(self.arguments)
        for question in self.unresolved_questions:
            name, choices = question.argument, question.choices
            answers = {c: question.apply_choice(c, self.arguments)[name] for c in choices}
            options = [f"{name}={value!r} ({choice})" for choice, value in answers.items()]
            lines.append(f"{question.cause} Give read_table {' or '.join(options)}.")
            likely_arguments = question.apply_choice(next(iter(choices)), likely_arguments)
        if len(lines) > 1:
            names = dict.fromkeys(question.argument for question in self.unresolved_questions)
            combined = ", ".join(f"{name}={likely_arguments[name]!r}" for name in names)
            lines.append(f"If the first answer to each is right, that makes {combined}.")
        return AmbiguousTableError("\n".join(lines), self.unresolved_questions)


def normalize_flags(argument: Any) -> dict[Any, bool]:
    """Normalize None, a scalar, a collection or a mapping to {item: flag}."""
    if isinstance(argument, str) or not isinstance(argument, Collection):
        argument = [] if argument is None else [argument]
    return dict(argument) if isinstance(argument, Mapping) else dict.fromkeys(argument, True)


def format_lines(lines: Collection[int]) -> str:
    return f"on line {min(lines)}" + (f" and {len(lines) - 1:,} more" if len(lines) > 1 else "")
