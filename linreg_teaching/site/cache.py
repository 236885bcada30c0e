"""The on-disk cache that site builds share."""

import hashlib
import os
import uuid
from collections.abc import Callable, Mapping
from pathlib import Path

import pooch


def get_cache_directory() -> Path:
    root = os.environ.get("LINREG_LESSON_CACHE") or pooch.os_cache("linreg-lesson")
    return Path(root).absolute() / "site"


def hash_files(files: Mapping[str, bytes]) -> str:
    digests = (name.encode() + hashlib.sha256(data).digest() for name, data in files.items())
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:12]


def get_or_compute(key: str, input_hash: str, compute: Callable[[], bytes]) -> bytes:
    """Return the value cached under `key` if it has this `input_hash`, else cache `compute()`."""
    path, header = get_cache_directory() / "computed" / key, f"{input_hash}\n".encode()
    if path.is_file() and (cached := path.read_bytes()).startswith(header):
        return cached.removeprefix(header)
    data = compute()
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(uuid.uuid4().hex)  # Another build may be reading `path`.
    temporary_path.write_bytes(header + data)
    temporary_path.replace(path)
    return data
