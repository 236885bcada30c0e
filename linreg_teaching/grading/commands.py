"""The `linreg-lesson homework` commands. They load the `homework` extra only when they run."""

import argparse
import sys
from pathlib import Path

from linreg_teaching.extras import require_extra

from .scores import parse_score
lazy from .build.builder import build_assignment
lazy from .build.scaffold import create_assignment
lazy from .execution import sandbox
lazy from .execution.result import Limits
lazy from .export.results import export_results
lazy from .grade import grade_submissions
lazy from .marking.server import serve_marking_page

_EXTRA_MODULES = (
    "otter",
    "jupytext",
    "bs4",
    "cloudpickle",
    "filelock",
    "psutil",
    "tornado",
    "tqdm",
)
_NO_SANDBOX_WARNING = """\
Students' code cannot be contained, because {reason}.
It would run with your rights. It could read and change your files, read the solutions and
classmates' work, and use the network."""


def add_commands(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    homework = subparsers.add_parser("homework", help="write, grade, mark and return homework")
    actions = homework.add_subparsers(dest="action", required=True)

    new_parser = actions.add_parser("new", help="start an assignment of your own")
    new_parser.add_argument(
        "directory", type=Path, metavar="DIR", help="its name is the assignment's"
    )
    new_parser.add_argument(
        "--from", dest="template", metavar="hw1", help="an assignment or source to copy"
    )
    new_parser.set_defaults(run=_run_new)

    build_parser = actions.add_parser(
        "build", help="make the student copy, solutions and autograder"
    )
    build_parser.add_argument("source", type=Path, metavar="SOURCE", help="a .md or .ipynb source")
    build_parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="folder to write"
    )
    build_parser.set_defaults(run=_run_build)

    grade_parser = actions.add_parser("grade", help="grade a class's code on this computer")
    add = grade_parser.add_argument
    add("build", type=Path, metavar="DIR", help="what `homework build` wrote")
    add("submissions", type=Path, metavar="SUBMISSIONS", help="a zip, a folder or one notebook")
    add("--out", type=Path, default=Path("grades.csv"), help="to start or add to (%(default)s)")
    add("--roster", type=Path, metavar="CSV", help="an export from Canvas or Moodle, or a list")
    add(
        "--timeout",
        type=_parse_positive_int,
        default=120,
        metavar="SECONDS",
        help="a cell (%(default)s)",
    )
    add(
        "--memory",
        type=_parse_positive_int,
        default=4096,
        metavar="MB",
        help="a notebook (%(default)s)",
    )
    add("--jobs", type=_parse_positive_int, metavar="N", help="at once (one a core, up to 8)")
    add("--no-sandbox", action="store_true", help="run students' code with your own rights")
    grade_parser.set_defaults(run=_run_grade)

    mark_parser = actions.add_parser("mark", help="mark the written answers in a browser")
    mark_parser.add_argument("grades", type=Path, metavar="CSV", help="what `homework grade` wrote")
    mark_parser.add_argument("--no-browser", action="store_true", help="only print the address")
    mark_parser.set_defaults(run=_run_mark)

    return_parser = actions.add_parser(
        "return", help="write totals, feedback and a gradebook to import"
    )
    add = return_parser.add_argument
    add("grades", type=Path, metavar="CSV", help="what `homework grade` wrote")
    add("--out", type=Path, required=True, metavar="DIR", help="folder to write")
    add("--gradebook", type=Path, metavar="EXPORT", help="an export from Canvas or Moodle")
    add("--column", metavar="NAME", help="the gradebook's column for this assignment")
    add("--scale", action="store_true", help="scale the marks to the gradebook's maximum")
    add(
        "--maximum",
        type=_parse_maximum,
        metavar="POINTS",
        help="the gradebook's maximum, to scale to, if the export does not state it",
    )
    return_parser.set_defaults(run=_run_return)


def _parse_positive_int(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def _parse_maximum(text: str) -> float:
    if not (maximum := parse_score(text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number above zero")
    return maximum


def _run_new(args: argparse.Namespace) -> int:

    source = create_assignment(args.directory, args.template)
    print(
        f"Wrote {source}. It holds the solutions, so keep it private. Edit it, and then run:\n"
        f'  linreg-lesson homework build "{source}" --out "{args.directory / "build"}"'
    )
    return 0


def _run_build(args: argparse.Namespace) -> int:
    require_extra("homework", "homework", *_EXTRA_MODULES)

    assignment = build_assignment(args.source, args.out)
    code_points = sum(question.points for question in assignment.code_questions)
    written_points = sum(question.points for question in assignment.written_questions)
    print(
        f"Built {assignment.name}: {code_points:g} points for code, "
        f"{written_points:g} for writing.\n"
        f"Hand out only {args.out / 'student'}. The rest of {args.out} holds the solutions."
    )
    return 0


def _run_grade(args: argparse.Namespace) -> int:
    require_extra("homework", "homework", *_EXTRA_MODULES)

    limits = Limits(seconds=args.timeout, megabytes=args.memory)
    sandboxed = not (args.no_sandbox or _confirm_no_sandbox())
    grade_submissions(
        args.build, args.submissions, args.out, args.roster, limits, args.jobs, sandboxed
    )
    return 0


def _confirm_no_sandbox() -> bool:

    if not (reason := sandbox.diagnose_sandbox()):
        return False
    print(_NO_SANDBOX_WARNING.format(reason=reason), flush=True)
    try:
        return sys.stdin.isatty() and input("Type yes to go ahead: ").strip().lower() == "yes"
    except EOFError:
        return False


def _run_mark(args: argparse.Namespace) -> int:
    require_extra("homework", "homework", *_EXTRA_MODULES)

    serve_marking_page(args.grades, open_browser=not args.no_browser)
    return 0


def _run_return(args: argparse.Namespace) -> int:
    require_extra("homework", "homework", *_EXTRA_MODULES)

    if (args.scale or args.maximum) and not args.gradebook:
        raise ValueError("--scale and --maximum need --gradebook.")
    export_results(args.grades, args.out, args.gradebook, args.column, args.scale, args.maximum)
    return 0
