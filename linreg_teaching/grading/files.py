"""An assignment's data files, as a dict from each one's relative name to its bytes."""

from pathlib import Path


def read_files(names: list[str], origin: Path) -> dict[str, bytes]:
    """Read `names`, relative to `origin`. A directory is read recursively."""
    files = {}
    for name in names:
        if Path(name).anchor or ".." in Path(name).parts or not (origin / name).exists():
            raise ValueError(f"The source lists {name}, which is not in its folder, {origin}.")
        for path in (origin / name, *sorted((origin / name).rglob("*"))):
            if path.is_file():
                files[path.relative_to(origin).as_posix()] = path.read_bytes()
    return files


def write_files(files: dict[str, bytes], directory: Path) -> Path:
    directory.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content)
    return directory
