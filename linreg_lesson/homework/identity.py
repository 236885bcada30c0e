"""Normalisation of student IDs, and random state seeded by them."""

from __future__ import annotations

import hashlib
import unicodedata

import numpy as np


def normalize_student_id(student_id: str | int) -> str:
    """Return the canonical `student_id`: case-folded, with no whitespace or leading zeros."""
    if not isinstance(student_id, str | int):
        raise ValueError('Type your ID between quotes, like this: student_id = "ab1234"')
    text = unicodedata.normalize("NFKC", str(student_id)).casefold()
    # An ID pasted from a web page can carry invisible format characters.
    text = "".join(c for c in text if not c.isspace() and unicodedata.category(c) != "Cf")
    # Spreadsheets drop leading zeros, and an int literal cannot have them.
    return (text.lstrip("0") or "0") if text.isdecimal() else text


def sign_in(student_id: str | int) -> None:
    """Print the `student_id` that selects the data, or a warning if it is blank."""
    if normalize_student_id(student_id):
        print(f"The data below belong to {student_id}. Check that this is your ID.")
    else:
        print("No ID yet: these practice data earn no marks. Type your ID, and run every cell.")


def random_state(student_id: str | int, label: str) -> np.random.RandomState:
    """Return a generator seeded by `student_id` and `label` alone. Round what you draw from it."""
    digest = hashlib.sha256(f"{label}\n{normalize_student_id(student_id)}".encode()).digest()
    # NumPy keeps RandomState's stream the same in every version; Generator's may change.
    return np.random.RandomState(np.frombuffer(digest, dtype="<u4"))
