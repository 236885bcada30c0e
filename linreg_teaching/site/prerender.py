"""Execute a chapter at build time, in the kernel that the browser uses.

A page therefore has the same outputs and widgets before Pyodide starts as it has afterwards.
"""

import base64
import hashlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from .cache import get_or_compute

TIMEOUT_SECONDS = 900


@dataclass(frozen=True)
class PrerenderResult:
    results: list[dict[str, Any]]  # per cell: Session.run_cell's result, plus "imported"
    widgets: list[dict[str, Any]]  # the comm messages that create the widgets


def prerender_cells(name: str, sources: Sequence[str], course_hash: str) -> PrerenderResult:
    """Execute `sources`, with caching. `course_hash` identifies the package and its data."""
    versions = [metadata.version(library) for library in ("numpy", "pandas", "ipywidgets")]
    inputs = (
        json.dumps([list(sources), course_hash, versions]).encode() + Path(__file__).read_bytes()
    )
    digest = hashlib.sha256(inputs).hexdigest()
    return _deserialize_result(
        get_or_compute(
            name, digest, lambda: _serialize_result(execute_in_subprocess(name, sources))
        )
    )


def execute_in_subprocess(name: str, sources: Sequence[str]) -> PrerenderResult:
    """Execute `sources` in a new interpreter, in an empty working directory."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        (directory := Path(temporary_directory, "work")).mkdir()
        (exchange_file := Path(temporary_directory, "cells.json")).write_text(
            json.dumps(list(sources))
        )
        command = [sys.executable, "-m", __name__, str(exchange_file)]
        try:
            subprocess.run(
                command, cwd=directory, check=True, capture_output=True, timeout=TIMEOUT_SECONDS
            )
        except subprocess.SubprocessError as error:
            stderr = (getattr(error, "stderr", None) or b"").decode(errors="replace")
            raise ValueError(f"{name} failed to prerender. {stderr}") from None
        return _deserialize_result(exchange_file.read_bytes())


def _serialize_result(prerendered: PrerenderResult) -> bytes:
    return json.dumps(vars(prerendered)).encode()


def _deserialize_result(data: bytes) -> PrerenderResult:
    return PrerenderResult(**json.loads(data))


def _execute_in_process(sources: list[str]) -> PrerenderResult:
    from .kernel.session import Session

    prerendered = PrerenderResult([], [])

    def post_message(message: dict[str, Any], buffers: Sequence[bytes]) -> None:
        if message["type"].startswith("comm_"):
            encoded = [base64.b64encode(buffer).decode("ascii") for buffer in buffers]
            prerendered.widgets.append(message | {"buffers": encoded})

    session = Session(post_message)
    for source in sources:
        previous_modules = set(sys.modules)
        result = session.run_cell(source)
        imported = sorted(
            name for name in sys.modules.keys() - previous_modules if name.count(".") < 2
        )
        prerendered.results.append(result | {"imported": imported})
    return prerendered


if __name__ == "__main__":
    _file = Path(sys.argv[1])
    _file.write_bytes(_serialize_result(_execute_in_process(json.loads(_file.read_text()))))
