"""Write the site to a directory, and change only the files that a build created there."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

FILE_LIST_NAME = ".site-files"
# Allowed in an output directory, as dotfiles are.
_HOSTING_FILES = ("CNAME",)


def validate_output_directory(directory: Path) -> None:
    if directory.exists() and not directory.is_dir():
        raise ValueError(f"{directory} is a file. Name a directory for the site.")
    if directory.exists() and not (directory / FILE_LIST_NAME).is_file():
        names = (path.name for path in directory.iterdir())
        if any(not name.startswith(".") and name not in _HOSTING_FILES for name in names):
            raise ValueError(
                f"{directory} contains other files. Name a new or empty directory for the site."
            )


def write_site(directory: Path, files: Mapping[str, bytes]) -> None:
    validate_output_directory(directory)
    directory.mkdir(parents=True, exist_ok=True)
    file_list = directory / FILE_LIST_NAME
    previous_names = (
        set(file_list.read_text(encoding="utf-8").splitlines()) if file_list.exists() else set()
    )
    # Record the names first, so that an interrupted build can be rerun.
    file_list.write_text("\n".join(sorted(previous_names | files.keys())), encoding="utf-8")
    # Write HTML last, so that a server never serves a page without its assets.
    for name in sorted(files, key=lambda name: name.endswith(".html")):
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(files[name])
    for name in previous_names - files.keys():
        _remove_stale_file(directory.resolve(), (directory / name).resolve())
    file_list.write_text("\n".join(sorted(files)), encoding="utf-8")


def _remove_stale_file(directory: Path, stale_path: Path) -> None:
    if directory in stale_path.parents:
        stale_path.unlink(missing_ok=True)
        with suppress(OSError):  # rmdir raises at the first non-empty parent.
            for parent in stale_path.parents:
                parent.rmdir()
