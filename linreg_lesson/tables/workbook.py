"""Split a workbook's sheet into a header and a grid of cells, indexed by row."""

import re
import warnings
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

import pandas as pd

from .cells import NULL_TOKENS, is_value
from .layout import SAMPLE_ROWS, Header, find_header
from .questions import ReadContext, TableError, format_lines

_HIDDEN_ROW = re.compile(r'<row (?=[^>]*\bhidden="(?:1|true))[^>]*?\br="(\d+)"')
_FORMULA = re.compile(r'<c r="([A-Z]+)(\d+)"[^>]*><f\b([^>]*)>([^<]+)')

# Visibility, non-empty rows by number, and merged (left, top, right, bottom), all 1-based.
type Sheet = tuple[bool, dict[int, list[Any]], list[tuple[int, int, int, int]]]


def split_workbook(path: Path, context: ReadContext) -> tuple[Header, pd.DataFrame]:
    try:
        sheets = _read_with_calamine(path) if _can_use_calamine(path) else _read_with_openpyxl(path)
    except Exception as error:  # The readers raise many exception types for a corrupt file.
        cause = f"{path.name} cannot be opened as a workbook ({error})."
        raise TableError(f"{cause} Save it again as xlsx or CSV.") from None
    tops = {name: islice(rows.items(), SAMPLE_ROWS) for name, (_, rows, _) in sheets.items()}
    heads = {name: {n: [str(c).strip() for c in row] for n, row in tops[name]} for name in tops}
    visible = [name for name, (is_visible, _, _) in sheets.items() if is_visible] or list(sheets)
    numeric = [n for n in visible if sum(any(map(is_value, r)) for r in heads[n].values()) > 1]
    if (name := context.arguments["sheet"] or (numeric or visible)[0]) not in sheets:
        raise TableError(f"There is no sheet {name!r}. The sheets are {list(sheets)}.")
    if len(numeric) > 1:
        choices = {sheet: sheet for sheet in [*numeric, name]}
        context.ask_question("Sheet", f"{len(numeric)} sheets hold data.", "sheet", choices)
        if context.unresolved_questions:  # Every other question depends on this one.
            raise context.build_error()
    if not context.arguments["sheet"] and sum(map(bool, heads.values())) > 1:
        context.notes.append(f"Read the sheet {name!r}. No other visible sheet holds numbers.")
    header, (_, rows, merged) = find_header(heads[name], context), sheets[name]
    rows = {line: row for line, row in rows.items() if line > header.last_line}
    for left, top, _, bottom in merged:
        for line in range(top + 1, bottom + 1) if top in rows else ():
            rows.get(line, [""] * left)[left - 1] = rows[top][left - 1]
    _inspect_sheet_xml(_read_sheet_xml(path, name) if is_zipfile(path) else "", set(rows), context)
    header.names.extend([""] * (len(heads[name][min(heads[name])]) - len(header.names)))
    grid = pd.DataFrame(rows.values(), list(rows), range(len(header.names)), object)
    return header, grid.mask(grid.isin(NULL_TOKENS))


def _read_sheet_xml(path: Path, name: str) -> str:
    """Return the XML of sheet `name`, or "" if it is not xlsx. calamine omits row flags."""
    from xml.etree import ElementTree  # On the website, this import is a separate download.

    with ZipFile(path) as archive:
        parts = ["xl/workbook.xml", "xl/_rels/workbook.xml.rels"]
        if not set(parts) <= set(archive.namelist()):
            return ""
        workbook, relations = (ElementTree.fromstring(archive.read(part)) for part in parts)
        sheet = next(s for s in workbook.iterfind(".//{*}sheet") if s.get("name") == name)
        sheet_id = next(value for key, value in sheet.items() if key.endswith("}id"))
        target = next(r.attrib["Target"] for r in relations if r.get("Id") == sheet_id)
        return archive.read(target[1:] if target[0] == "/" else f"xl/{target}").decode()


def _inspect_sheet_xml(xml: str, lines: set[int], context: ReadContext) -> None:
    """Ask about the hidden rows among `lines`, and record formulas over their column's rows."""
    if hidden := lines.intersection(map(int, _HIDDEN_ROW.findall(xml))) - context.skipped_lines:
        cause = f"The sheet has hidden or filtered rows, {format_lines(hidden)}."
        choices = {"not data": False, "data": True}
        if not context.ask_question("Hidden rows", cause, "hidden_rows", choices):
            context.skipped_lines |= hidden
            context.notes.append(f"{cause} They were left out.")
    for column, line, attributes, formula in _FORMULA.findall(xml):
        ends = re.findall(rf"(?<![!A-Z]){column}\d+:[A-Z]+(\d+)", formula.replace("$", ""))
        if any(int(end) < int(line) for end in ends):
            array_end = re.findall(r'ref="\w+:[A-Z]+(\d+)', attributes) or [line]
            context.formula_lines.update(range(int(line), int(array_end[0]) + 1))


def _can_use_calamine(path: Path) -> bool:
    """calamine is the faster reader, but is not in Pyodide and allocates a sheet's bounding box."""
    if not is_zipfile(path) or not find_spec("python_calamine"):
        return bool(find_spec("python_calamine"))
    with ZipFile(path) as archive:
        for member in archive.infolist():
            end = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)', archive.open(member).read(4000))
            if end and 26 ** len(end[1]) * int(end[2]) > 10 * member.file_size + 10**6:
                return False
    return True


def _read_with_calamine(path: Path) -> dict[str, Sheet]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with path.open("rb") as file:  # Given a path, calamine would trust its extension.
        workbook = CalamineWorkbook.from_filelike(file)
    sheets, can_merge = {}, path.suffix.lower() != ".ods"
    for metadata in workbook.sheets_metadata:
        sheet = workbook.get_sheet_by_name(metadata.name, load_merged_cells=can_merge)
        ranges = sheet.merged_cell_ranges if can_merge else []
        merged = [(start[1] + 1, start[0] + 1, end[1] + 1, end[0] + 1) for start, end in ranges]
        numbered = enumerate(sheet.to_python(skip_empty_area=False), start=1)
        rows = {line: row for line, row in numbered if set(row) != {""}}
        sheets[metadata.name] = metadata.visible == SheetVisibleEnum.Visible, rows, merged
    return sheets


def _read_with_openpyxl(path: Path) -> dict[str, Sheet]:
    import openpyxl  # type: ignore[import-untyped]

    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        workbook, sheets = openpyxl.load_workbook(file, data_only=True), {}
    for sheet in workbook.worksheets:
        # openpyxl's public iterators also allocate every empty cell in the range.
        cells = {key: cell.value for key, cell in sheet._cells.items() if cell.value is not None}
        columns = range(1, max((column for _, column in cells), default=0) + 1)
        lines = sorted({line for line, _ in cells})
        rows = {line: [cells.get((line, column), "") for column in columns] for line in lines}
        merged = [area.bounds for area in sheet.merged_cells.ranges]
        sheets[sheet.title] = sheet.sheet_state == "visible", rows, merged
    return sheets
