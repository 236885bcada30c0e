"""Pack the installed course into a wheel for the autograder, with no network or build tool."""

import base64
import hashlib
import importlib.metadata
import zipfile
from pathlib import Path

from linreg_lesson.paths import DATA, PACKAGE

_TEACHING_PACKAGE = Path(__file__).resolve().parents[2]
_EXCLUDED_NAMES = {"__pycache__", ".ipynb_checkpoints", "notebooks", "cuyaTDS.csv", "node_modules"}


def write_wheel(directory: Path) -> Path:
    distribution = importlib.metadata.distribution("linreg-lesson")
    name = f"linreg_lesson-{distribution.version}"
    contents = {
        f"{prefix}/{file.relative_to(root).as_posix()}": file.read_bytes()
        for prefix, root in (
            ("linreg_lesson", PACKAGE),
            ("linreg_teaching", _TEACHING_PACKAGE),
            ("linreg_lesson/data", DATA),
        )
        for file in sorted(root.rglob("*"))
        if file.is_file() and not _EXCLUDED_NAMES & set(file.relative_to(root).parts)
    }
    # The lessons are omitted, but `paths` detects a wheel by their directory.
    contents["linreg_lesson/notebooks/.keep"] = b""
    for part in ("METADATA", "WHEEL", "licenses/LICENSE"):
        if text := distribution.read_text(part):
            contents[f"{name}.dist-info/{part}"] = text.encode()
    record = f"{name}.dist-info/RECORD"
    rows = [f"{file},sha256={_compute_digest(body)},{len(body)}" for file, body in contents.items()]
    contents[record] = "\n".join([*rows, f"{record},,\n"]).encode()

    path = directory / f"{name}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as wheel:
        for file, body in contents.items():
            wheel.writestr(file, body)
    return path


def _compute_digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
