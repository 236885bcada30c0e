"""A formula fits the model that was typed, or is refused with advice that can be followed."""

import datetime
import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import linreg_lesson as ll
from linreg_lesson.lessons.l14_your_own_data.own_data import OwnData
from linreg_lesson.regression import RowsLeftOutWarning

TABLE = pd.DataFrame(
    {
        "x": np.arange(1.0, 9),
        "z": [2.0, 7, 3, 9, 4, 4, 12, 6],
        "y": [3.0, 5, 4, 9, 8, 12, 11, 17],
        "g": list("abababab"),
    }
)


@pytest.mark.parametrize(
    ("predictors", "expected"),
    [
        ("1/x", "1/x"),
        ("x + x*x", "x*x"),
        ("x:z:x", "x:z:x"),
        ("x + (x-5)**2", "(x-5)**2"),
        ("(x - z)^2 + g", "(x - z)**2"),
        ("(x + 1)**2", "(x + 1)**2"),
        ("x/z - 1", "x/z"),
        ("g + log(x)/(z)", "log(x)/(z)"),
        ("x/1000", "x/1000"),
        ("2*x", "2*x"),
        ("x - 5", "x - 5"),
        ("x - z", "x - z"),
        ("-x", "-x"),
        ("x**-1", "x**-1"),
        ("x**0.5", "x**0.5"),
        ("log(x)**2", "log(x)**2"),
    ],
)
def test_arithmetic_outside_i_is_refused(predictors, expected):
    with pytest.raises(ll.FitError, match=re.escape(f"like I({expected}).")):
        ll.ols(f"y ~ {predictors}", data=TABLE)


@pytest.mark.parametrize(
    "predictors",
    ["g/x", "0 + x", "-1 + g", "x*g - g", "(x + z + g)**2 - x:z", "g:x", "I(1/x)", "x + 1"],
)
def test_term_operators_match_statsmodels(predictors):
    expected = smf.ols(f"y ~ {predictors}", TABLE).fit().fittedvalues
    assert ll.ols(f"y ~ {predictors}", data=TABLE).predict(TABLE) == pytest.approx(expected)


def test_dot_excludes_columns_of_transformed_response():
    assert ll.ols("center(y) ~ . - g", data=TABLE).names == ("x", "z")


def test_exp10_is_power_of_ten():
    assert ll.ols("y ~ exp10(x)", data=TABLE).x == pytest.approx(10**TABLE.x)


@pytest.mark.parametrize("threshold", ["x.median()", "np.mean(x)", "(x.max() + x.min()) / 2"])
def test_predict_uses_aggregates_of_fitted_rows(threshold):
    fit = ll.ols(f"y ~ I(x > {threshold})", data=TABLE)
    assert fit.names == (f"I(x > {threshold})",)
    assert fit.predict({"x": [4.6, 6, 7]}) == pytest.approx([12, 12, 12])
    assert fit.predict({"x": 4.4}) == pytest.approx(5.25)


@pytest.mark.parametrize(
    "term", ["z.rank()", "np.cumsum(z)", "I(z.rank() > 4)", "I(center(z) * center(z))"]
)
def test_predict_refuses_terms_that_depend_on_other_rows(term):
    with pytest.raises(ll.FitError, match="on the other rows"):
        ll.ols(f"y ~ {term}", data=TABLE).predict({"z": [1, 20, 30]})


def test_similar_names_are_distinct_columns():
    table = TABLE.rename(columns={"x": "CD4+", "z": "CD4-"})
    fit = ll.ols("y ~ center(`CD4+`) + center(`CD4-`)", data=table)
    assert fit.names == ("center(`CD4+`)", "center(`CD4-`)")
    assert fit.coef == pytest.approx([TABLE.y.mean(), *ll.ols("y ~ x + z", data=TABLE).coef[1:]])
    assert fit.predict(table[:2]) == pytest.approx(fit.fitted[:2])


@pytest.mark.parametrize(
    "spelling",
    ["`dose µg`", "`area (m²)`", "`yield`", "yield", "Petal.Length", "C", "I", "log", "np"]
    + ["`it's`", "`a ~ b`", "`1`", "Q('a`b')"],
)
def test_any_column_name_works_in_functions(spelling):
    template = "y ~ log({0}) + I({0} > np.median({0})) + C(g) + {0}"
    table = TABLE.rename(columns={"z": re.sub(r"^`|`$|^Q\('|'\)$", "", spelling)})
    fit = ll.ols(template.format(spelling), data=table)
    assert fit.coef == pytest.approx(ll.ols(template.format("z"), data=TABLE).coef)
    assert fit.names[-1] == table.columns[1]
    assert fit.predict(table[:3]) == pytest.approx(fit.fitted[:3])


@pytest.mark.parametrize("predictors", ["log(Petal.Size)", "x - Petal.Size", "Petal.Size.diff()"])
def test_unknown_dotted_name_is_reported_whole(predictors):
    with pytest.raises(ll.FitError, match=r"no column called 'Petal\.Size'"):
        ll.ols(f"y ~ {predictors}", data=TABLE)


@pytest.mark.parametrize(
    "predictors", ["C(a)*C(b)", "C(a) + C(a):y.rank()", "C(y)", "C(a + 150 * b)"]
)
def test_too_many_levels_are_refused_before_allocation(predictors):
    index = np.arange(60_000)
    table = pd.DataFrame({"a": index % 150, "b": index // 1000, "y": index})
    ll.ols("y ~ x", data=TABLE)  # Excludes imports from the measurement.
    tracemalloc.start()
    try:
        with pytest.raises(ll.FitError, match="limit.* 200"):
            ll.ols(f"y ~ {predictors}", data=table)
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()


WIDE_NAMES = [f"x{index}" for index in range(5000)]


@pytest.mark.parametrize(
    "predictors",
    [".", ".**2", ".*.", "+".join(WIDE_NAMES), "*".join(WIDE_NAMES[:40])]
    + [f"({'+'.join(WIDE_NAMES[:20])})**10"],
    ids=lambda predictors: predictors[:12],
)
def test_too_many_terms_are_refused_before_expansion(predictors):
    table = pd.DataFrame(np.zeros((3, 5001)), columns=["y", *WIDE_NAMES])
    with pytest.raises(ll.FitError, match="the limit"):
        ll.ols(f"y ~ {predictors}", data=table)


def test_interaction_at_predictor_limit_is_fitted():
    index = np.arange(402)
    table = pd.DataFrame({"a": index % 3, "b": index % 67, "y": np.sin(index)})
    assert len(ll.ols("y ~ C(a) * C(b)", data=table).names) == 200


@pytest.mark.parametrize("predictors", ["g * h", "g:h", "x:g:h"])
def test_empty_cell_is_named(predictors):
    with pytest.raises(ll.FitError, match="No row has the combination g = 'b' and h = 'q'"):
        ll.ols(f"y ~ {predictors}", data=TABLE.assign(h=list("ppppqpqp")))


@pytest.mark.parametrize(
    ("predictors", "cell"), [("x * h", "h = 'q'"), ("g * I(x == 2)", "g = 'a'")]
)
def test_cell_with_constant_covariate_is_named(predictors, cell):
    with pytest.raises(ll.FitError, match=f"Where {cell}, no row has a second value"):
        ll.ols(f"y ~ {predictors}", data=TABLE.assign(h=list("pppppppq")))


@pytest.mark.parametrize(
    "term", ["z.diff()", "lag(z)", "I(np.log(z).diff())", "I(z.rolling(2).mean())"]
)
def test_lagged_term_drops_first_row_and_never_spans_missing_row(term):
    table = TABLE.assign(y=TABLE.y.mask(TABLE.x == 4))
    with pytest.warns(RowsLeftOutWarning, match="Left out 2 of 8"):
        fit = ll.ols(f"y ~ {term}", data=table)
    expected = smf.ols(f"y ~ {term.replace('lag(z)', 'z.shift()')}", table).fit()
    assert fit.coef == pytest.approx(expected.params.to_numpy())
    assert list(fit.rows) == [1, 2, 4, 5, 6, 7] and term.removeprefix("I(")[:-1] in fit.notes[0]


@pytest.mark.parametrize("term", ["log(z.diff())", "I(log(z - 3.5).diff())"])
def test_invalid_value_in_lagged_term_is_not_dropped_as_missing(term):
    with pytest.raises(ll.FitError, match="log"):
        ll.ols(f"y ~ {term}", data=TABLE)


@pytest.mark.parametrize(
    "template",
    ["{} kg", "${},200", "{}%", "{},5", "10:0{}", "{}:30 PM", "1h {}m", "2024-03-0{}", "-{}.5 °C"]
    + ["0 days 00:0{}:00", "{} mg/m3", "{}"],
)
def test_quantities_as_text_become_groups_only_on_request(template):
    cells = [template.format(number) for number in (1, 2, 3, 1, 2, 3, 1, 2)]
    with pytest.raises(ll.FitError, match=r"write C\(w\)"):
        ll.ols("y ~ w", data=TABLE.assign(w=cells))
    table = TABLE.assign(w=[*cells[:4], "unknown", *cells[5:]])
    with pytest.raises(ll.FitError, match=r"'unknown' in row 4.*write C\(w\)"):
        ll.ols("y ~ w", data=table)
    assert len(ll.ols("y ~ C(w)", data=table).names) == 3
    assert ll.ols("y ~ I(w == 'unknown')", data=table).x.sum() == 1


@pytest.mark.parametrize(
    "levels", [("1st", "2nd"), ("18-24", "25-34"), ("1. Male", "2. Female"), ("B6", "B12")]
)
def test_labels_with_digits_are_groups(levels):
    assert abs(ll.ols("y ~ w", data=TABLE.assign(w=levels * 4)).slope) == pytest.approx(4.25)


def test_odd_value_among_quantities_is_named_for_file_and_menus(tmp_path):
    path = tmp_path / "weights.csv"
    TABLE.assign(w=["60 kg", "72 kg", "65 kg", "unknown"] + ["72 kg"] * 4).to_csv(path, index=False)
    with pytest.raises(ll.FitError, match=r"'unknown' in line 5.*C\(w\)"):
        ll.ols("y ~ w", data=ll.read_table(path))
    assert "'unknown' in line 5" in OwnData(path, "x", "y", also="w").scene().message


@pytest.mark.parametrize(
    "make_time",
    [
        lambda minute: datetime.time(10, minute),
        lambda minute: datetime.time(10, minute, tzinfo=datetime.UTC),
        lambda minute: datetime.timedelta(hours=10, minutes=minute),
    ],
)
def test_times_and_durations_have_slope_per_day(make_time):
    table = pd.DataFrame({"t": map(make_time, [0, 5, 10, 20]), "y": [80, 78, 76, 72]})
    for fit in (ll.ols("y ~ t", data=table), ll.ols("t", "y", data=table)):
        assert fit.slope == pytest.approx(-0.4 * 24 * 60)
        assert fit.predict({"t": make_time(15)}) == pytest.approx(74)
        assert "in days" in fit.notes[0]
