"""The `linreg-lesson` command."""

import argparse
import difflib
import os
import shlex
import subprocess
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path

lazy from linreg_lesson.datasets import find_cuyahoga_path

from .course.copying import BACKUP_DIRECTORY, CourseCopy
from .extras import require_extra
from .grading import commands as homework_commands
from .jupyter import launch
from .site import commands as site_commands
lazy from .course.building import build_notebook, check_replaceable


def main(argv: Sequence[str] | None = None) -> int:
    argv = list(sys.argv[1:] if argv is None else argv)
    parser, command_names = _build_parser()
    try:
        arguments = parser.parse_args(_add_default_command(argv, command_names))
        return int(arguments.run(arguments))
    except (ValueError, OSError) as error:
        print(f"linreg-lesson: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _add_default_command(argv: list[str], command_names: list[str]) -> list[str]:
    """Prefix `argv` with `open` unless it starts with a command. Reject a misspelled command."""
    first = argv[0] if argv else ""
    if first in {*command_names, "-h", "--help"}:
        return argv
    matches = difflib.get_close_matches(first, command_names, n=1, cutoff=0.75)
    if matches and not Path(first).is_dir():
        raise ValueError(
            f"Did you mean the command {matches[0]}? "
            f"For a new directory of that name, use: open {first}"
        )
    return ["open", *argv]


def _build_parser() -> tuple[argparse.ArgumentParser, list[str]]:
    """Return the parser and the names of its commands."""
    parser = argparse.ArgumentParser(
        prog="linreg-lesson",
        description="An interactive course on linear regression. The default command is open.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("open", help="copy the lessons and open them in JupyterLab")
    command.add_argument(
        "directory",
        nargs="?",
        default=os.environ.get("LINREG_LESSON_FOLDER", "my-course"),
        type=Path,
        metavar="DIR",
        help="where your copy of the course is kept (default: my-course)",
    )
    command.add_argument("--no-browser", action="store_true", help="only print the URL")
    command.add_argument("--port", type=_parse_port, help="default: the first free port from 8888")
    command.set_defaults(run=_open_course)

    command = commands.add_parser("copy", help="copy the lessons that a directory lacks")
    command.add_argument("directory", type=Path, metavar="DIR", help="no file in it is overwritten")
    command.add_argument(
        "--solved", action="store_true", help="write the lessons, solved, to DIR/solved"
    )
    command.add_argument(
        "--update", action="store_true", help="copy newer editions, and keep yours in earlier/"
    )
    command.set_defaults(run=_copy_course)

    command = commands.add_parser("build", help="make a lesson of your own from its Markdown")
    command.add_argument("source", type=Path, metavar="SOURCE", help="a .md or .ipynb file")
    command.add_argument("--out", type=Path, metavar="FILE", help="default: SOURCE as .ipynb")
    command.set_defaults(run=_build_lesson)

    command = commands.add_parser("data", help="get the Cuyahoga River record ahead of a class")
    command.set_defaults(run=_fetch_data)

    homework_commands.add_commands(commands)
    site_commands.add_commands(commands)
    return parser, list(commands.choices)


def _parse_port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"a port is a number from 1 to 65535, not {text!r}")
    return int(text)


def _open_course(arguments: argparse.Namespace) -> int:
    directory = arguments.directory
    _copy_and_report(CourseCopy(directory), [str(directory)])
    launch.run_lab(directory, port=arguments.port, browser=not arguments.no_browser)
    return 0


def _copy_course(arguments: argparse.Namespace) -> int:
    directory = arguments.directory
    copy = CourseCopy.with_solutions(directory) if arguments.solved else CourseCopy(directory)
    if arguments.update and (outdated := copy.find_outdated()):
        backup_directory = copy.update_lessons()
        print(
            f"Brought in the new edition of:\n{_format_names(outdated)}\n"
            f"Your earlier copies, with your answers, are in {backup_directory.resolve()}."
        )
    else:
        _copy_and_report(copy, [str(directory), *["--solved"] * arguments.solved])
    return 0


def _build_lesson(arguments: argparse.Namespace) -> int:
    require_extra("authoring", "build", "jupytext")
    output_path = arguments.out or arguments.source.with_suffix(".ipynb")
    check_replaceable(output_path)
    build_notebook(arguments.source, output_path)
    print(f"Built {output_path}")
    return 0


def _fetch_data(_: argparse.Namespace) -> int:
    print(f"The Cuyahoga River record is at {find_cuyahoga_path()}")
    return 0


def _copy_and_report(copy: CourseCopy, copy_arguments: list[str]) -> None:
    """Copy the missing files. If any are outdated, print `copy` with `copy_arguments` to update."""
    file_count = len(copy.copy_missing())
    print(
        f"Copied {file_count} new {'file' if file_count == 1 else 'files'} to "
        f"{copy.directory.resolve()}. Files already there were left as they are.",
        flush=True,
    )
    if outdated := copy.find_outdated():
        join_arguments = subprocess.list2cmdline if os.name == "nt" else shlex.join
        program = os.environ.get("LINREG_LESSON_COMMAND", "linreg-lesson")
        print(
            f"There is a newer edition of:\n{_format_names(outdated)}\n"
            f"To bring them in, and keep your own copies in {BACKUP_DIRECTORY}/, run:\n"
            f"    {program} {join_arguments(['copy', *copy_arguments, '--update'])}",
            flush=True,
        )


def _format_names(paths: list[Path]) -> str:
    names = ", ".join(path.stem for path in paths)
    return textwrap.fill(names, 80, initial_indent="    ", subsequent_indent="    ")
