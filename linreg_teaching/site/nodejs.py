"""Install the front end's npm packages in the cache, and run Node.js scripts."""

import json
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .cache import get_cache_directory, hash_files
from .downloads import report_download

FRONTEND_DIRECTORY = Path(__file__).with_name("frontend")
_PACKAGE = json.loads((FRONTEND_DIRECTORY / "package.json").read_bytes())
_MIN_NODE_VERSION = int(_PACKAGE["engines"]["node"].removeprefix(">="))


def get_dependency_version(name: str) -> str:
    return str(_PACKAGE["dependencies"][name])


def find_node() -> str:
    """Return the path of `node`. Raise ValueError if it is missing or too old."""
    requirement = f"Building the site needs Node.js {_MIN_NODE_VERSION} or later"
    if not (node := shutil.which("node")):
        raise ValueError(f"{requirement}, and `node` is not on PATH. See https://nodejs.org")
    version = _run_command([node, "--version"]).strip()
    if not (major := re.match(r"v(\d+)", version)) or int(major[1]) < _MIN_NODE_VERSION:
        raise ValueError(f"{requirement}, but {node} is {version}. See https://nodejs.org")
    return node


def run_script(script: Path) -> None:
    """Run `script` with Node.js, in the directory that contains it."""
    _run_command([find_node(), script.name], script.parent)


def install_packages() -> Path:
    """Return the cache directory that has the lock file's node_modules, running `npm ci` once.

    FRONTEND_DIRECTORY is never written to, because an installed package may be read-only.
    """
    find_node()
    names = ("package.json", "package-lock.json")
    files = {name: (FRONTEND_DIRECTORY / name).read_bytes() for name in names}
    system = f"{sys.platform}-{platform.machine()}"  # esbuild is a native executable.
    directory = get_cache_directory() / "npm" / f"{system}-{hash_files(files)}"
    if directory.is_dir():
        return directory
    report_download("the front end's npm packages")
    if not (npm := shutil.which("npm")):
        raise ValueError("The site's first build needs npm. Install Node.js, which includes it.")
    directory.parent.mkdir(parents=True, exist_ok=True)
    # Install in a staging directory, so that an interrupted install is never taken as complete.
    with tempfile.TemporaryDirectory(dir=directory.parent) as temporary_directory:
        (staging := Path(temporary_directory, "staging")).mkdir()
        for name, data in files.items():
            (staging / name).write_bytes(data)
        options = ["--ignore-scripts", "--include=dev", "--include=optional", "--no-audit"]
        _run_command([npm, "ci", *options], staging)
        try:
            staging.rename(directory)
        except OSError:
            if not directory.is_dir():  # Otherwise a concurrent build installed it first.
                raise
    return directory


def _run_command(command: list[str], directory: Path | None = None) -> str:
    """Return the stdout of `command`. Raise ValueError with its stderr if it fails."""
    result = subprocess.run(
        command, cwd=directory, capture_output=True, encoding="utf-8", errors="replace"
    )
    if result.returncode:
        raise ValueError(f"`{' '.join(command)}` failed:\n{result.stderr[-2000:]}")
    return result.stdout
