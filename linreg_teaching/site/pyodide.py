"""Read Pyodide and its packages from a configured directory, or from npm and its CDN."""

import hashlib
import io
import json
import os
import zipfile
from pathlib import Path
from typing import Any

from . import downloads, nodejs

VERSION = nodejs.get_dependency_version("pyodide")
DISTRIBUTION_URL = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full"
PYTHON_VERSION = "3.12"
CORE_FILES = ("pyodide.mjs", "pyodide.asm.js", "pyodide.asm.wasm", "python_stdlib.zip")
LOCK_FILE = "pyodide-lock.json"
DIRECTORY_VARIABLE = "LINREG_LESSON_PYODIDE"
# Its matplotlib backends need the DOM, which a worker does not have.
_EXCLUDED_PACKAGES = {"matplotlib-pyodide"}


class Pyodide:
    def __init__(self) -> None:
        configured_path = os.environ.get(DIRECTORY_VARIABLE)
        self.directory = Path(configured_path).expanduser() if configured_path else None
        self.core = self._read_core()
        self.lock = json.loads(self.core[LOCK_FILE])
        if (version := self.lock["info"]["version"]) != VERSION:
            raise ValueError(
                f"{self.directory} contains Pyodide {version}. The site needs {VERSION}."
            )
        self.packages: dict[str, dict[str, Any]] = self.lock["packages"]

    def _read_core(self) -> dict[str, bytes]:
        directory = self.directory or nodejs.install_packages() / "node_modules" / "pyodide"
        for name in (*CORE_FILES, LOCK_FILE):
            if not (directory / name).is_file():
                raise ValueError(
                    f"{DIRECTORY_VARIABLE} names {directory}, which has no {name}. "
                    f"Put Pyodide {VERSION} there, or unset the variable to have it downloaded."
                )
        return {name: (directory / name).read_bytes() for name in (*CORE_FILES, LOCK_FILE)}

    def resolve_dependencies(self, name: str) -> list[str]:
        direct = (each for each in self.packages[name]["depends"] if each not in _EXCLUDED_PACKAGES)
        dependencies = [package for each in direct for package in self.resolve_dependencies(each)]
        return list(dict.fromkeys([*dependencies, name]))

    def has_package(self, name: str) -> bool:
        """Return whether the package `name` and all its dependencies are available."""
        names = (self.packages[each]["file_name"] for each in self.resolve_dependencies(name))
        return all(not self.directory or (self.directory / file).is_file() for file in names)

    def read_package(self, name: str) -> dict[str, bytes]:
        file, sha256 = (self.packages[name][key] for key in ("file_name", "sha256"))
        url = f"{DISTRIBUTION_URL}/{file}"
        path = self.directory / file if self.directory else downloads.fetch_file(url, sha256)
        archive = path.read_bytes()
        if hashlib.sha256(archive).hexdigest() != sha256:
            raise ValueError(f"{path} does not match the SHA-256 in Pyodide's lock file.")
        return read_zip(archive)


def read_zip(archive: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(archive)) as zip_file:
        return {name: zip_file.read(name) for name in zip_file.namelist() if not name.endswith("/")}
