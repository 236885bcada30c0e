"""Declaration of exercises and concept questions, and their lookup by name."""

import ast
import difflib
import inspect
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import cast

Function = Callable[..., object]
Case = tuple[object, ...]
Mistakes = Mapping[str, Function]


def run_case(function: Function, case: Case) -> object:
    # Copy the arguments, in case `function` mutates them.
    return function(*deepcopy(case))


class Wrong(Exception):
    """An answer is wrong; the message tells the student why."""


class Planted(str):
    """The message for a "find the error" cell's initial mistake. It is shown as the last hint."""


@dataclass(frozen=True)
class Exercise:
    solution: Function
    cases: Callable[[], Iterable[tuple[object, ...]]]
    hints: Sequence[str]
    mistakes: Mistakes
    praise: str
    tolerance: float
    is_function: bool
    judge: Function | None = None
    parts: Sequence[str] = ()
    alternatives: Sequence[Function] = ()

    def parse_solution(self) -> tuple[list[str], ast.FunctionDef]:
        """Return the solution's source lines and its syntax tree."""
        lines = textwrap.dedent(inspect.getsource(self.solution)).splitlines()
        definition = ast.parse("\n".join(lines)).body[0]
        assert isinstance(definition, ast.FunctionDef)
        return lines, definition

    def compile_definition(self, definition: ast.FunctionDef) -> Function:
        """Compile a modified `definition` with the solution's globals and closure variables."""
        definition.decorator_list = []
        namespace = self.solution.__globals__ | dict(
            inspect.getclosurevars(self.solution).nonlocals
        )
        exec(ast.unparse(ast.fix_missing_locations(definition)), namespace)
        return cast(Function, namespace[definition.name])

    def get_solution_source(self) -> str:
        """The solution as a student would write it in a cell."""
        lines, definition = self.parse_solution()
        first_line = definition.body[0].lineno - 1
        while lines[first_line - 1].lstrip().startswith("#"):
            first_line -= 1
        body, name = "\n".join(lines[first_line:]), definition.name
        if self.is_function:
            for argument in definition.args.args:
                argument.annotation = None
            return f"def {name}({ast.unparse(definition.args)}):\n{body}"
        statements, _, result = f"\n{textwrap.dedent(body)}".rpartition("\nreturn ")
        return f"{statements}\n{name} = {result}".strip()


@dataclass(frozen=True)
class Question:
    prompt: str
    choices: Mapping[str, str]
    answer: str


_REGISTRY: dict[str, Exercise | Question] = {}


def function_exercise[Solution: Function](
    *,
    cases: Callable[[], Iterable[tuple[object, ...]]],
    hints: Sequence[str],
    mistakes: Mistakes,
    praise: str = "",
    tolerance: float = 1e-6,
    parts: Sequence[str] = (),
    alternatives: Sequence[Function] = (),
) -> Callable[[Solution], Solution]:
    """The student writes the decorated function, and it is tried on each tuple from `cases()`.

    `mistakes` maps what to tell the student to a function that makes that mistake.
    `parts` names the quantities in an answer that has several.
    `alternatives` are functions whose results are also correct, such as another quantile rule.
    """

    def register_solution(solution: Solution) -> Solution:
        _REGISTRY[solution.__name__] = Exercise(
            solution, cases, hints, mistakes, praise, tolerance, True, None, parts, alternatives
        )
        return solution

    return register_solution


def value_exercise[Solution: Function](
    *,
    given: Callable[[], tuple[object, ...]] = tuple,
    hints: Sequence[str],
    mistakes: Mistakes,
    praise: str = "",
    tolerance: float = 1e-3,
    judge: Function | None = None,
    parts: Sequence[str] = (),
    alternatives: Sequence[Function] = (),
) -> Callable[[Solution], Solution]:
    """The student computes what the decorated function returns for the arguments `given()`.

    Name its parameters after the notebook's variables: its body is shown as the solution.
    Where many answers are right, `judge(answer, *given)` decides instead, by raising `Wrong`.
    """

    def register_solution(solution: Solution) -> Solution:
        options = (hints, mistakes, praise, tolerance, False, judge, parts, alternatives)
        _REGISTRY[solution.__name__] = Exercise(solution, lambda: [given()], *options)
        return solution

    return register_solution


def concept(name: str, prompt: str, choices: Mapping[str, str], *, answer: str) -> None:
    """Register a multiple-choice question. `choices` is {text: explanation}; `answer`, a letter."""
    _REGISTRY[name] = Question(prompt, choices, answer)


def get_registry() -> dict[str, Exercise | Question]:
    return _REGISTRY


def get_exercise(name: str) -> Exercise | Question:
    if not isinstance(name, str):
        raise ValueError('Put the name first, in quotes, like this: ll.check("name", answer).')
    if name not in get_registry():
        matches = difflib.get_close_matches(name, get_registry(), n=1)
        suggestion = f" Did you mean {matches[0]!r}?" if matches else ""
        raise ValueError(f"There is no exercise called {name!r}.{suggestion}")
    return get_registry()[name]
