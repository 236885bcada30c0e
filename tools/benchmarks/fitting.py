"""Time and memory of fitting, compared with statsmodels, SciPy and NumPy."""

import statistics
import subprocess
import sys
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import statsmodels.api as sm
from numpy.typing import NDArray
from scipy.stats import linregress

import linreg_lesson as ll

from .report import Row

FIRST_FIT_SCRIPTS = (
    "import linreg_lesson as ll; ll.ols([1, 2, 3, 4], [12, 13, 15, 16]).stderr",
    "import statsmodels.api as sm; "
    "sm.OLS([12, 13, 15, 16], sm.add_constant([1, 2, 3, 4])).fit().bse",
)


def time_call(function: Callable[[], object], call_count: int = 1) -> float:
    """Return the seconds per call in the second of two batches of `call_count` calls.

    The first batch absorbs the cost of regrowing a heap that the previous function shrank.
    """
    return timeit.repeat(function, number=call_count, repeat=2)[1] / call_count


def compare_times(
    label: str,
    ours: Callable[[], object],
    peer: Callable[[], object],
    peer_name: str,
    target: float | None = None,
    round_count: int = 7,
) -> Row:
    """Time `ours` and `peer` alternately, and report each one's median milliseconds per call."""
    batches = [(function, max(1, int(0.03 / time_call(function)))) for function in (ours, peer)]
    rounds = [[time_call(*batch) for batch in batches] for _ in range(round_count)]
    our_ms, peer_ms = (1000 * statistics.median(times) for times in zip(*rounds, strict=True))
    return Row(
        label=label, ours=our_ms, unit="ms", peer=peer_ms, peer_name=peer_name, target=target
    )


def generate_sample(n: int, k: int = 1) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    rng = np.random.default_rng(n + k)
    x = rng.normal(10, 3, size=(n, k))
    return x.squeeze(), x.sum(axis=1) + rng.normal(size=n)


def compare_ols_with_statsmodels(n: int, k: int, target: float | None = None) -> Row:
    x, y = generate_sample(n, k)
    design = sm.add_constant(x)  # not timed, which favors the peer
    ours, peer = lambda: ll.ols(x, y).stderr, lambda: sm.OLS(y, design).fit().bse
    return compare_times(
        f"ols with standard errors, {n:,} × {k}", ours, peer, "statsmodels", target
    )


def compare_ols_with_scipy(n: int, target: float | None = None) -> Row:
    x, y = generate_sample(n)
    label = f"ols with standard errors, {n:,} × 1"
    ours, peer = lambda: ll.ols(x, y).stderr, lambda: linregress(x, y).stderr
    return compare_times(label, ours, peer, "scipy.stats.linregress", target)


def compare_gls_with_statsmodels(n: int) -> Row:
    x, y = generate_sample(n)
    design, variances = sm.add_constant(x), 1 + x**2
    return compare_times(
        f"gls with variances, {n:,} × 1",
        lambda: ll.gls(x, y, variances).stderr,
        lambda: sm.WLS(y, design, 1 / variances).fit().bse,
        "statsmodels",
    )


def compare_batch_fits(fit_count: int, n: int, shared_x: bool, target: float | None = None) -> Row:
    rng = np.random.default_rng(0)
    x, ys = rng.normal(size=(n,) if shared_x else (fit_count, n)), rng.normal(size=(fit_count, n))
    pairs = list(zip(np.broadcast_to(x, ys.shape), ys, strict=True))
    design = "sharing one x" if shared_x else "each with its own x"
    label = f"{fit_count:,} simulated fits of n = {n}, {design}"
    ours, peer = lambda: ll.ols_many(x, ys).coef, lambda: [np.polyfit(*pair, 1) for pair in pairs]
    return compare_times(label, ours, peer, "np.polyfit in a loop", target, round_count=3)


def compare_first_fit() -> Row:
    ours, peer = (
        partial(subprocess.run, [sys.executable, "-c", script], check=True)
        for script in FIRST_FIT_SCRIPTS
    )
    label = "start Python, import and fit"
    return compare_times(label, ours, peer, "statsmodels.api", target=3, round_count=3)


def measure_peak_memory(n: int) -> Row:
    x, y = generate_sample(n)
    tracemalloc.start()
    ll.ols(x, y).stderr.sum()
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Row(label=f"peak memory of a fit, {n:,} × 1", ours=peak_bytes / 1e6, unit="MB")


def run_benchmarks() -> Iterator[Row]:
    yield compare_ols_with_statsmodels(70, 1, target=2)
    yield compare_ols_with_statsmodels(10**6, 1, target=10)
    yield compare_ols_with_statsmodels(10**5, 10, target=3)
    yield compare_ols_with_statsmodels(2_930, 1)
    yield compare_ols_with_statsmodels(500, 5)
    yield compare_ols_with_statsmodels(5_000, 50)
    yield compare_ols_with_scipy(70, target=2)
    yield compare_ols_with_scipy(10**6, target=1)
    yield compare_ols_with_scipy(20_000)
    yield compare_gls_with_statsmodels(50_000)
    yield compare_first_fit()
    yield compare_batch_fits(10_000, 30, shared_x=True, target=30)
    yield compare_batch_fits(10_000, 30, shared_x=False, target=30)
    yield compare_batch_fits(1_000, 500, shared_x=False)
    yield measure_peak_memory(10**5)
    yield measure_peak_memory(10**6)
