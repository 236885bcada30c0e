"""The Cuyahoga River record, which is downloaded and not bundled, and a simulated fallback."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from linreg_lesson.paths import DATA
from linreg_lesson.tables import TableError, read_table

if TYPE_CHECKING:
    import pandas as pd

FILE_NAME = "cuyaTDS.csv"
URL = (
    "https://raw.githubusercontent.com/bee-envdata-cornell/spring2026/"
    f"4fcca68e85b137c6a489154e517ec9cdc8e3c1df/slides/data/tds/{FILE_NAME}"
)
SHA256 = "91bb059a7f4c50bbd050bef458475fd0c3105694bfac7711c3d4048b36efda2a"
TIMEOUT_SECONDS = 4
COLUMNS = ["date", "discharge_cms", "tds_mgL"]
SAMPLE_COUNT = 70
# With this seed the data have what the lessons discuss: curvature, skewed residuals and an
# outlier with little influence.
SEED = 372

IN_BROWSER = sys.platform == "emscripten"
BANNER = (
    "Simulated data. The Cuyahoga record is not here and could not be downloaded, so this lesson "
    "uses a simulated river that behaves like it. The numbers will differ from the published "
    "ones. Where the course is installed, this command gets the real record: linreg-lesson data"
)
_last_loaded: list[pd.DataFrame] = []


class RecordNotFoundError(FileNotFoundError):
    """The Cuyahoga record is not on this computer and could not be downloaded."""


def cuyahoga(fallback: Literal["simulated"] | None = None) -> pd.DataFrame:
    """70 river samples in date order: date, discharge_cms (m³/s), tds_mgL (mg/L).

    With fallback="simulated", a simulated river is returned when the record is unavailable.
    attrs["simulated"] says which was returned, and attrs["name"] is a name for figure titles.
    """
    if fallback not in (None, "simulated"):
        raise ValueError(f'fallback must be None or "simulated", not {fallback!r}.')
    try:
        river, simulated = _read_record(find_cuyahoga_path()), False
    except RecordNotFoundError:
        if fallback is None:
            raise
        river, simulated = _simulate_river(), True
        _show_banner()
    river = river.sort_values("date", kind="stable", ignore_index=True)
    river.attrs = {
        "simulated": simulated,
        "name": "Simulated river" if simulated else "Cuyahoga River",
    }
    _last_loaded[:] = [river.copy()]
    return river


def load_available_river() -> pd.DataFrame:
    """Return the table that `cuyahoga` last returned, or load one with the simulated fallback.

    A check must use the same data as the lesson, even if a download would now succeed.
    """
    return _last_loaded[0] if _last_loaded else cuyahoga(fallback="simulated")


def find_cuyahoga_path() -> Path:
    """Find the record in $LINREG_LESSON_DATA, data/ or the user's cache, or else download it."""
    configured = os.environ.get("LINREG_LESSON_DATA")
    for directory in [Path(configured).expanduser(), DATA] if configured else [DATA]:
        if (directory / FILE_NAME).is_file():
            return directory / FILE_NAME
    if IN_BROWSER:
        raise RecordNotFoundError("This website was built without the Cuyahoga record.")

    import pooch

    cache_path = Path(pooch.os_cache("linreg-lesson")) / FILE_NAME
    if cache_path.is_file():
        return cache_path
    if os.environ.get("LINREG_LESSON_OFFLINE") == "1":
        raise _make_not_found_error("LINREG_LESSON_OFFLINE=1 forbids a download")
    downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
    pooch.get_logger().setLevel("WARNING")  # Its INFO messages would appear on stderr.
    try:
        pooch.retrieve(URL, SHA256, FILE_NAME, cache_path.parent, downloader=downloader)
    except ValueError as error:
        raise _make_not_found_error(
            "the download was not the expected file (wrong SHA-256)"
        ) from error
    except OSError as error:
        raise _make_not_found_error(f"the download failed ({type(error).__name__})") from error
    return cache_path


def _make_not_found_error(reason: str) -> RecordNotFoundError:
    return RecordNotFoundError(
        f"The Cuyahoga record is not on this computer, and {reason}.\n"
        f"Get {FILE_NAME} from\n  {URL}\nand put it in\n  {DATA}\n"
        "or in any folder that the environment variable LINREG_LESSON_DATA names."
    )


def _read_record(path: Path) -> pd.DataFrame:
    """Read and validate the file at `path`, in any CSV dialect that a spreadsheet may write."""
    import pandas as pd

    try:
        table = read_table(path, quiet=True)
        river = pd.DataFrame(table[COLUMNS])
    except (TableError, KeyError) as error:
        raise ValueError(_describe_invalid_file(path, str(error.args[0]))) from error
    dtype_kinds = "".join(dtype.kind for dtype in river.dtypes)
    if (
        len(river) != SAMPLE_COUNT
        or dtype_kinds not in ("Mfi", "Mff")
        or river.isna().any(axis=None)
    ):
        raise ValueError(
            _describe_invalid_file(
                path, f"It should be {SAMPLE_COUNT} rows of a date and two numbers."
            )
        )
    return river


def _describe_invalid_file(path: Path, cause: str) -> str:
    return f"{path} is not the Cuyahoga record. {cause} Replace it with a fresh copy from {URL}"


def _simulate_river() -> pd.DataFrame:
    """Simulate a power law like the real river's, with right-skewed noise and one outlier."""
    import pandas as pd

    rng = np.random.RandomState(SEED)  # Unlike Generator, it is stable across NumPy versions.
    # Quantiles of Beta(1.4, 1.3) by numerical integration, so that the site need not load SciPy.
    edges = np.linspace(0, 1, 100_001)
    midpoints = (edges[1:] + edges[:-1]) / 2
    cdf = np.cumsum(np.append(0, midpoints**0.4 * (1 - midpoints) ** 0.3))
    quantiles = np.interp((np.arange(SAMPLE_COUNT) + 0.5) / SAMPLE_COUNT, cdf / cdf[-1], edges)
    log_flow = np.interp(quantiles, quantiles[[0, -1]], np.log([1.5, 58]))
    noise = 0.15 * (rng.gamma(4, size=SAMPLE_COUNT) - 4) / 2  # Gamma(4) has mean 4 and SD 2.
    noise[SAMPLE_COUNT // 2] = 0.73
    days = pd.date_range("1969-11-01", "1973-07-31")
    return pd.DataFrame(
        {
            "date": days[rng.choice(len(days), SAMPLE_COUNT, replace=False)],
            "discharge_cms": np.exp(log_flow).round(2),
            "tds_mgL": np.exp(6.568 - 0.333 * log_flow + noise).round().astype(int),
        }
    )


def _show_banner() -> None:
    from IPython.display import display

    display(_Banner())  # type: ignore[no-untyped-call]


class _Banner:
    def __repr__(self) -> str:
        return BANNER

    def _repr_html_(self) -> str:
        style = "border-left:4px solid #a87900;background-color:rgba(168,121,0,0.15);padding:8px"
        return f'<div style="{style}" role="status">{BANNER}</div>'
