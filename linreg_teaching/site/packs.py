"""Create packs: gzipped downloads, compressed here because not every web server compresses."""

import gzip
import hashlib
import io
import re
import tarfile
from collections.abc import Mapping
from dataclasses import dataclass

from .cache import get_or_compute

_EXCLUDED_PATH = re.compile(
    r"(^|/)(tests|__pycache__|(nb|lab)extension|sample_data|_pyinstaller)/"
    r"|\.(pyi|pxd|pyx|pxi|tp|a|c|cpp|h|map|pyd)$|\.data/|\.dist-info/RECORD$"
)


@dataclass(frozen=True)
class Pack:
    """A download. `path` contains a hash of its contents, so a cached copy is never stale."""

    path: str
    data: bytes


def pack_bytes(name: str, data: bytes) -> Pack:
    digest = hashlib.sha256(data).hexdigest()[:12]
    compressed = get_or_compute(f"{name}.pack", digest, lambda: gzip.compress(data, mtime=0))
    return Pack(f"python/{name}-{digest}.pack", compressed)


def map_runtime_files(directory: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the `files` needed at run time, keyed by their paths under `directory`."""
    return {
        f"{directory}/{path}": data
        for path, data in files.items()
        if not _EXCLUDED_PATH.search(path)
    }


def pack_files(name: str, files: Mapping[str, bytes]) -> Pack:
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w", format=tarfile.USTAR_FORMAT) as tar:
        for path, data in sorted(files.items()):
            entry = tarfile.TarInfo(path)
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
    return pack_bytes(name, archive.getvalue())
