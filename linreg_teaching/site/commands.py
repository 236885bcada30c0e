"""The `linreg-lesson site` command. It loads the `site` extra only when it runs."""

import argparse
import shlex
from pathlib import Path

from linreg_teaching.extras import require_extra

lazy from . import build, cache, nodejs, runtime

_EXTRA_MODULES = (
    "jinja2",
    "latex2mathml",
    "markdown_it",
    "mdit_py_plugins",
    "openpyxl",
    "pygments",
)


def add_commands(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = subparsers.add_parser("site", help="build the course as a website")
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("site"),
        metavar="DIR",
        help="a new directory, or an earlier build (default: %(default)s)",
    )
    parser.add_argument(
        "--fetch-only", action="store_true", help="only download what a later build will need"
    )
    parser.set_defaults(run=_run_site_command)


def _run_site_command(arguments: argparse.Namespace) -> int:
    require_extra("site", "site", *_EXTRA_MODULES)

    if arguments.fetch_only:
        nodejs.install_packages()
        runtime.Runtime(runtime.collect_course_files())
        print(f"All that a build needs is in {cache.get_cache_directory()}")
        return 0
    print("Running the lessons and building their pages…", flush=True)
    for note in build.build_site(arguments.out):
        print("Note:", note)
    print(
        f"The website is in {arguments.out.resolve()}. Any web server can publish it.\n"
        "To see it, open http://localhost:8000 after running:\n"
        f"  python -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(arguments.out))}"
    )
    return 0
