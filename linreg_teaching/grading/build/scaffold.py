"""Create the source of a new assignment."""

from pathlib import Path

from linreg_lesson.paths import NOTEBOOKS

TEMPLATE = Path(__file__).with_name("template.md")


def create_assignment(directory: Path, template: str | None = None) -> Path:
    """Copy `template` into `directory`, under the directory's name, which names the assignment."""
    origin = _find_source(template) if template else TEMPLATE
    source = directory / f"{directory.resolve().name}{origin.suffix}"
    if source.exists():
        raise ValueError(f"{source} exists, and is left as it is. Name a new folder.")
    directory.mkdir(parents=True, exist_ok=True)
    source.write_bytes(origin.read_bytes())
    return source


def _find_source(template: str) -> Path:
    packaged_sources = {path.stem: path for path in sorted(NOTEBOOKS.glob("instructor/*.md"))}
    if template in packaged_sources:
        return packaged_sources[template]
    if Path(template).is_file():
        return Path(template)
    if packaged_sources:
        raise ValueError(
            f"--from takes {', '.join(packaged_sources)} or a source's path, but not {template!r}."
        )
    raise ValueError(
        "Students install this package too, so it holds no assignment's solutions. Give --from "
        f"the path of a source, such as notebooks/instructor/{Path(template).stem}.md in the "
        "project's repository, or leave it out to start from the template."
    )
