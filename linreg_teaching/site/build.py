"""Build the website's files from a directory of notebooks."""

import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from linreg_lesson.datasets.river import FILE_NAME as RIVER_FILE_NAME
from linreg_lesson.paths import DATA, NOTEBOOKS
from linreg_teaching.course.cell_roles import CHECK_LINE, STUDENT_ID_LINE

from . import bundle, lazy_modules, output, prose, search
from .cache import hash_files
from .course import Chapter, group_by_part, read_course
from .credits import Credit
from .page import Page, get_prerender_sources
from .prerender import prerender_cells
from .runtime import Runtime, collect_course_files

type Files = dict[str, bytes]


def build_site(output_directory: Path, notebook_directory: Path = NOTEBOOKS) -> list[str]:
    """Write the site to `output_directory`, and return warnings about what it omits."""
    output.validate_output_directory(output_directory)
    chapters, course = read_course(notebook_directory), collect_course_files()
    runtime = Runtime(course)
    assets, asset_credits = bundle.bundle_assets()
    credits = [*runtime.credits, *asset_credits]
    pages = _build_pages(chapters, hash_files(course), runtime)
    # The prefix is a content hash, so a browser never mixes scripts from two builds.
    asset_prefix = f"assets/{hash_files(assets)}/"
    has_river_record = any(name.endswith(RIVER_FILE_NAME) for name in course)
    templates = _create_template_environment()
    templates.globals.update(
        assets=asset_prefix,
        parts=group_by_part(chapters),
        manifest=runtime.manifest,
        has_river_record=has_river_record,
        patterns={"checkLine": CHECK_LINE.pattern, "studentIdLine": STUDENT_ID_LINE.pattern},
    )
    files = _render_pages(templates, pages, notebook_directory, credits) | runtime.files
    files |= {asset_prefix + name: data for name, data in assets.items()}
    output.write_site(output_directory, files | {".nojekyll": b""})
    notes = [
        f"{name} is left out, so its cells keep their stored output."
        for name in runtime.missing_libraries
    ]
    if not has_river_record:
        notes.append("The river is simulated. For the record: linreg-lesson data")
    return notes


def _build_pages(chapters: list[Chapter], course_hash: str, runtime: Runtime) -> list[Page]:
    # A desktop library may import a lazy module that its Pyodide build does not.
    libraries = runtime.manifest["imports"].keys() - lazy_modules.ON_DEMAND_MODULES

    def build_page(chapter: Chapter) -> Page:
        prerendered = prerender_cells(chapter.name, get_prerender_sources(chapter), course_hash)
        return Page(chapter, prerendered, libraries)

    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        return list(pool.map(build_page, chapters))


def _render_pages(
    templates: Environment, pages: list[Page], notebook_directory: Path, credits: list[Credit]
) -> Files:
    texts: dict[str, str] = {}
    search_index: list[dict[str, str]] = []

    def render_page(url: str, template: str, **values: object) -> None:
        texts[url] = templates.get_template(template).render(url=url, **values)

    for page in pages:
        chapter = page.chapter
        same_kind = (each.chapter for each in pages if each.chapter.kind == chapter.kind)
        siblings = [None, *same_kind, None]
        position = siblings.index(chapter)
        render_page(
            chapter.url,
            "chapter.html",
            page=page,
            previous_chapter=siblings[position - 1],
            next_chapter=siblings[position + 1],
        )
        texts[f"notebooks/{chapter.name}.ipynb"] = page.serialize_template_notebook()
        fragments = (
            each.html if each.cell.role == "prose" else each.caption for each in page.blocks
        )
        title = f"{chapter.label} · {chapter.title}"
        search_index += search.iter_sections(chapter.url, title, " ".join(fragments))

    source = (notebook_directory / "formulas.md").read_text(encoding="utf-8")
    heading, _, text = source.partition("\n")
    renderer, title = prose.ProseRenderer(), heading.lstrip("# ")
    formulas = renderer.render_markdown(text)
    render_page(
        "formulas.html", "reference.html", title=title, body=formulas, headings=renderer.headings
    )
    search_index += search.iter_sections("formulas.html", title, formulas)

    hero = next((each for each in pages[0].blocks if "data-widget" in each.html), None)
    render_page("index.html", "home.html", page=pages[0], hero=hero, pages=pages)
    render_page(
        "about.html",
        "about.html",
        credits=credits,
        data=_render_data_credits(),
        licence=_read_course_credit(),
    )
    texts["search.json"] = json.dumps(search_index, ensure_ascii=False)
    blocks = (block for page in pages for block in page.blocks if block.fallback_png)
    images = {f"stills/{block.fallback_name}": block.fallback_png for block in blocks}
    return images | {name: text.encode() for name, text in texts.items()}


def _create_template_environment() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        render_inline=prose.render_inline,
        render_python=prose.render_python,
        strip_html=prose.strip_html,
    )
    # Jinja sorts keys by default. Readouts and widget state depend on their order.
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates


def _render_data_credits() -> str:
    """Return the attributions in the data README as HTML, without its set-up instructions."""
    text = (DATA / "README.md").read_text(encoding="utf-8")
    tables = text.split("\n## ")[0].partition("\n")[2]
    river = re.search(r"## The Cuyahoga record\s+(.*?\(CC BY 4\.0\)\.)", text, re.DOTALL)
    return prose.ProseRenderer().render_markdown(
        f"{tables}\n\n**The Cuyahoga record.** {river[1] if river else ''}"
    )


def _read_course_credit() -> Credit:
    package = metadata.distribution("linreg-lesson")
    files = (file for file in package.files or [] if file.name == "LICENSE")
    return Credit.from_files(
        "This course", package.version, {str(f): f.read_binary() for f in files}
    )
