"""Read CSV, text, RDB and workbook files, inferring their layout and column types."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from .questions import AmbiguousTableError, Flags, ReadContext, TableError

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["AmbiguousTableError", "TableError", "read_table"]


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    header: int | None = None,
    skip: Flags | None = None,
    missing: Flags | None = None,
    hidden_rows: bool | None = None,
    decimal: Literal[".", ","] | None = None,
    dates: dict[str, str] | None = None,
    dayfirst: bool | None = None,
    first_year: int | None = None,
    sep: str | None = None,
    encoding: str | None = None,
    quiet: bool = False,
) -> "pd.DataFrame":
    """Read a CSV, TSV, text, Excel or USGS RDB file as a DataFrame. Most need only the path.

    Ambiguous input raises AmbiguousTableError, which names the argument that resolves it; for one
    column, only once that is used. Notes are kept in attrs["notes"], and printed unless `quiet`.

    header      the line that holds the column names, counting from 1; 0 if there is none
    skip        lines that are not data: [7, range(9, 14)]. {7: False} keeps line 7, [] every line
    missing     values that mean "not measured": [-999]. {-999: False} says that it is real
    hidden_rows whether the rows that a workbook hides are data
    dates       how to read a column: {"day": "year first"}, {"lap": "minutes"} or "as written"
    first_year  the earliest year that two digits can mean
    """
    arguments = {name: value for name, value in locals().items() if name not in ("path", "quiet")}
    from .table import load_table

    context = ReadContext(arguments)
    table = load_table(Path(path).expanduser(), context)
    for note in [] if quiet else context.notes:
        print("Note:", note)
    if not quiet and context.unresolved_questions:
        print(f"A column in doubt cannot be used until you answer.\n{context.build_error()}")
    return table
