"""Precompile Python for the browser, where compiling would take half of a first visit.

Bytecode is specific to a Python version, so Pyodide compiles it, under Node.js.
"""

import io
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

from .cache import get_or_compute, hash_files
from .nodejs import run_script
from .pyodide import CORE_FILES, LOCK_FILE, VERSION, Pyodide, read_zip

_COMPILE_SCRIPT = """
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";

// Column offsets are used only for traceback carets, and would add 20% to the download.
const pyodide = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
pyodide.FS.writeFile("sources.zip", readFileSync("sources.zip"));
pyodide.runPython(`
import importlib.util, marshal, zipfile

HEADER = importlib.util.MAGIC_NUMBER + b"\\\\1" + bytes(11)  # PEP 552: never check the source.
with zipfile.ZipFile("sources.zip") as sources, zipfile.ZipFile("compiled.zip", "w") as compiled:
    for path in sources.namelist():
        code = compile(sources.read(path), "/" + path, "exec")
        compiled.writestr(path, HEADER + marshal.dumps(code))
`);
writeFileSync("compiled.zip", pyodide.FS.readFile("compiled.zip"));
"""


def compile_sources(pyodide: Pyodide, name: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the bytecode of each .py file in `files`, by path. `name` is the cache key."""
    sources = {path: data for path, data in files.items() if path.endswith(".py")}
    input_hash = hash_files(sources | {VERSION: _COMPILE_SCRIPT.encode()})
    return read_zip(
        get_or_compute(f"{name}.bytecode", input_hash, lambda: _run_compiler(pyodide, sources))
    )


def _run_compiler(pyodide: Pyodide, sources: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as zip_file:
        for path, data in sources.items():
            zip_file.writestr(path, data)
    files = {name: pyodide.core[name] for name in (*CORE_FILES, LOCK_FILE)}
    files |= {"compile.mjs": _COMPILE_SCRIPT.encode(), "sources.zip": archive.getvalue()}
    with tempfile.TemporaryDirectory() as directory:
        for name, data in files.items():
            Path(directory, name).write_bytes(data)
        run_script(Path(directory, "compile.mjs"))
        return Path(directory, "compiled.zip").read_bytes()
