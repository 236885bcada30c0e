import subprocess
import sys

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from linreg_lesson.lessons.l09_inference.student_t import (
    compute_critical_value,
    compute_density,
    compute_upper_tail,
)


@pytest.mark.parametrize("df", [1, 2, 3, 8, 23, 98, 498])
def test_central_distribution_matches_scipy(df):
    t = np.linspace(-6, 6, 25)
    assert compute_density(t, df) == approx(stats.t.pdf(t, df), abs=1e-7)
    assert [compute_upper_tail(value, df) for value in t] == approx(stats.t.sf(t, df), abs=1e-7)
    for tail_area in (0.0005, 0.025, 0.45):
        assert compute_critical_value(tail_area, df) == approx(stats.t.isf(tail_area, df))


@pytest.mark.parametrize(("df", "noncentrality"), [(1, 1.2), (8, -2.1), (23, 3.4), (498, 15)])
def test_noncentral_distribution_matches_scipy(df, noncentrality):
    t, expected = noncentrality + np.linspace(-2, 2, 9), stats.nct(df, noncentrality)
    assert compute_density(t, df, noncentrality) == approx(expected.pdf(t), abs=1e-5)
    tail_areas = [compute_upper_tail(value, df, noncentrality) for value in t]
    assert tail_areas == approx(expected.sf(t), abs=1e-5)


def test_dragging_imports_no_scipy_pandas_or_matplotlib():
    code = """
import sys, linreg_lesson as ll
for name in ("sampling", "coverage", "permutation_test", "power"):
    explorable = getattr(ll.explore, name)()
    for panel in explorable.scene().panels:
        for mark in panel.marks:
            if mark.drag:
                mark.drag(0, mark.x[0] + 0.1, mark.y[0] + 0.1)
                explorable.scene()
print({"scipy", "pandas", "matplotlib"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
