"""Licence notices for the packages that the site ships."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

_LICENCE_PATH = re.compile(r"(^|/)(licen[cs]e|copying|notice)(?!.*\.pyi?$)[^/]*$", re.IGNORECASE)


@dataclass(frozen=True)
class Credit:
    name: str
    version: str
    licence: str

    @classmethod
    def from_files(cls, name: str, version: str, files: Mapping[str, bytes]) -> Self:
        """Use the licence files among `files`, or else the licence fields of their METADATA."""
        texts = [data for path, data in sorted(files.items()) if _LICENCE_PATH.search(path)]
        metadata = b"".join(data for path, data in files.items() if path.endswith("/METADATA"))
        texts = texts or re.findall(rb"^(?:Classifier: )?License.*", metadata, re.MULTILINE)
        return cls(name, version, b"\n\n".join(texts).decode(errors="replace"))
