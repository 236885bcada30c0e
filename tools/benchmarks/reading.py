"""`read_table` compared with `pandas.read_csv`, which is given the format and parses no dates."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import linreg_lesson as ll

from .report import Row


def generate_cases() -> Iterator[tuple[str, pd.DataFrame, int, dict[str, Any], float | None]]:
    """Yield a label, a block of rows, its repeat count, the CSV options and the target ratio."""
    rng = np.random.default_rng(0)
    n = 50_000
    numbers = pd.DataFrame({"x": rng.normal(size=n), "y": rng.normal(50, 9, n)}).round(5)
    days = pd.Timestamp("1990-01-01") + pd.to_timedelta(rng.integers(0, 9000, n), "D")
    mixed = numbers.assign(
        day=days,
        site=rng.choice(["Old Mill", "Weir", "Harbour"], n),
        count=rng.integers(0, 10**7, n),
        depth=rng.gamma(2, size=n).round(2),
    )
    wide = pd.DataFrame(rng.normal(size=(500, 200)).round(3)).add_prefix("x")
    ratings = rng.integers(1, 10, (n, 5))
    censored = numbers.astype({"y": object})
    censored.loc[n // 2, "y"] = "<0.5"
    yield "10⁶ clean rows", numbers, 20, {}, 0.5
    yield "10⁶ rows with dates and text", mixed, 20, {}, 1 / 3
    yield "10⁶ rows with decimal commas", numbers, 20, {"sep": ";", "decimal": ","}, 1 / 3
    yield "10⁶ rows with gaps", numbers.mask(rng.random((n, 2)) < 0.1), 20, {}, 1 / 3
    yield "10⁶ rows of ratings", pd.DataFrame(ratings).add_prefix("q"), 20, {}, 1 / 3
    yield "10⁴ rows × 200 columns", wide, 20, {}, 1 / 3
    yield "10⁵ rows with a non-detect", censored, 2, {}, 1 / 3
    yield "100 rows", mixed.head(100), 1, {}, None


def measure_cpu_ms(function: Callable[[], object]) -> float:
    start = time.process_time()
    function()
    return 1000 * (time.process_time() - start)


def run_benchmarks() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "table.csv"
        for label, block, repeat_count, csv_options, target in generate_cases():
            header, _, body = block.to_csv(index=False, **csv_options).partition("\n")
            path.write_bytes(f"{header}\n{body * repeat_count}".encode())
            ours = partial(ll.read_table, path)
            peer = partial(pd.read_csv, path, low_memory="non-detect" not in label, **csv_options)
            rounds = [(measure_cpu_ms(ours), measure_cpu_ms(peer)) for _ in range(3)]
            our_ms, peer_ms = map(min, zip(*rounds, strict=True))
            yield Row(
                label=f"read_table, {label} ({path.stat().st_size / 1e6:.2g} MB)",
                ours=our_ms,
                unit="ms",
                peer=peer_ms,
                peer_name="pandas.read_csv",
                target=target,
            )
