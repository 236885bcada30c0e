"""Bundle the site's scripts, styles and fonts with esbuild."""

import json
import re
import shutil
import tempfile
from pathlib import Path

from linreg_lesson.scene.canvas import Canvas

from . import nodejs
from .credits import Credit

_PACKAGE_PATH = re.compile(r".*node_modules/(@[^/]+/)?[^/]+")


def bundle_assets() -> tuple[dict[str, bytes], list[Credit]]:
    """Return the bundle's files by name, and a credit for each npm package that is in it."""
    # Node.js and esbuild resolve imports from node_modules in the parent directory.
    with tempfile.TemporaryDirectory(dir=nodejs.install_packages()) as temporary_directory:
        directory = Path(temporary_directory)
        sources = _read_files(nodejs.FRONTEND_DIRECTORY / "src")
        sources |= {
            "painter.js": str(Canvas._esm).encode(),
            "painter.css": str(Canvas._css).encode(),
        }
        for name, data in sources.items():
            (path := directory / "src" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        shutil.copyfile(nodejs.FRONTEND_DIRECTORY / "build.js", directory / "build.js")
        nodejs.run_script(directory / "build.js")
        inputs = json.loads((directory / "inputs.json").read_bytes())
        packages = {match[0] for path in inputs if (match := _PACKAGE_PATH.match(path))}
        credits = [_read_credit(directory / package) for package in sorted(packages)]
        return _read_files(directory / "dist"), credits


def _read_credit(package_directory: Path) -> Credit:
    files = _read_files(package_directory)
    package = json.loads(files["package.json"])
    return Credit.from_files(package["name"], package["version"], files)


def _read_files(directory: Path) -> dict[str, bytes]:
    paths = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}
