"""Answers that a task allows pass, and wrong answers near the solution do not."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from patsy import PatsyError

import linreg_lesson as ll
from linreg_lesson.checks import get_registry
from tests.lessons.answers import get_expected_answer


@pytest.mark.parametrize(
    "convert",
    [
        lambda values: values.reshape(2, 1),
        lambda values: values.reshape(1, 2),
        lambda values: values.reshape(2, 1).tolist(),
        lambda values: [values],
        pd.DataFrame,
        lambda values: (values[0], values[1:]),
        lambda values: (pd.Series(values[:1]), values[1]),
    ],
)
def test_axes_of_length_one_are_ignored(convert):
    coef = get_expected_answer("midparent_coef")
    assert ll.check("midparent_coef", convert(coef))
    assert "wrong order" in ll.check("midparent_coef", convert(coef[::-1])).message
    assert ll.check("least_squares_line", lambda x, y: convert(ll.ols(x, y).coef))


def test_transposed_matrix_is_rejected():
    assert "transpose" in ll.check("design_matrix", lambda a, b: np.array([a**0, a, b])).message


def test_sd_ratio_accepts_a_series_and_an_array():
    table = ll.datasets.galton()
    midparent, son = (table.father + 1.08 * table.mother) / 2, table.son
    for x, y in [(midparent, son.to_numpy()), (midparent.to_numpy(), son), (midparent, son)]:
        assert ll.check("midparent_slope_factors", (np.corrcoef(x, y)[0, 1], y.std() / x.std()))


@pytest.mark.parametrize("method", ["weibull", "median_unbiased", "nearest", "inverted_cdf"])
def test_standard_quantile_rules_are_accepted(method):
    def compute_interval(x, y, x0):
        line = ll.ols(x, y)
        return line.predict(x0) * np.percentile(y / line.fitted, [2.5, 97.5], method=method)

    [(slopes,)] = get_registry()["bootstrap_slope_interval"].cases()
    assert ll.check("ratio_interval", compute_interval)
    assert ll.check("bootstrap_slope_interval", np.percentile(slopes, [2.5, 97.5], method=method))


@pytest.mark.parametrize(("multiplier", "is_correct"), [(1.96, True), (2, True), (1.645, False)])
def test_rough_interval_accepts_either_multiplier(multiplier, is_correct):
    interval = 120 + np.array([-15, 15]) * multiplier
    assert bool(ll.check("dollars_per_square_foot", interval)) == is_correct


@pytest.mark.parametrize("use_t", [False, True])
def test_decade_interval_accepts_hc3(use_t):
    model = smf.ols("price ~ year_built + area + quality", ll.datasets.ames())
    intervals = model.fit(cov_type="HC3", use_t=use_t).conf_int()
    assert ll.check("decade_interval", 10 * intervals.loc[["year_built"]])


@pytest.mark.parametrize(
    "weights", [[-0.495, 0, 0.495], [-0.5, 0.004, 0.496], [-0.4994, 0, 0.4994], [-0.75, 0.5, 0.246]]
)
def test_slightly_biased_weights_are_rejected(weights):
    assert ll.check("winning_weights", weights).status == "wrong"


def test_unbiased_weights_rounded_to_three_decimals_are_accepted():
    for multiple in np.linspace(-0.56, -0.01, 40):
        weights = np.array([-0.5, 0, 0.5]) + multiple * np.array([1, -2, 1])
        assert ll.check("winning_weights", weights.round(3)), weights


@pytest.mark.parametrize("decimals", [4, 15])
def test_mistake_within_the_tolerance_is_rejected_even_if_rounded(decimals):
    means = ll.datasets.penguins().dropna().pivot_table("mass", "species", "sex")
    note = ll.check("sex_ratios", (means.male / means.female).round(decimals))
    assert note.status == "wrong" and "arithmetic means" in note.message
    assert ll.check("sex_ratios", get_expected_answer("sex_ratios").round(decimals))


@pytest.mark.parametrize("response", ["mass", "np.log(mass)"])
def test_adelie_and_gentoo_sex_gaps_do_not_differ_significantly(response):
    fit = smf.ols(f"{response} ~ sex * species", ll.datasets.penguins().dropna()).fit()
    assert fit.pvalues["sex[T.male]:species[T.Gentoo]"] > 0.05
    assert "tell their gaps apart" in get_registry()["sex_ratios"].praise


@pytest.mark.parametrize(
    ("response", "terms"),
    [
        ("np.log(ozone)", "wind + I(wind * wind)"),
        ("np.log(ozone)", "wind + np.power(wind, 2)"),
        ("np.log(ozone)", "wind + np.square(wind)"),
        ("np.log(ozone)", "wind + pow(wind, 2)"),
        ("np.log(ozone)", "center(wind) + I(center(wind)**2.)"),
        ("log(ozone)", "wind + I(wind**2)"),
        ("np.log(ozone)", "wind + {wind**2}"),
        ("np.log(ozone)", "`wind` + I(wind**2)"),
        ("np.log(ozone)", "poly(wind, 2)"),
        ("np.log(ozone)", "wind + I(wind^2)"),
    ],
)
def test_quadratic_formula_passes_only_if_statsmodels_runs_it(response, terms):
    formula = f"{response} ~ temperature + sunlight + {terms}"
    note = ll.check("curved_formula", formula)
    try:
        smf.ols(formula, ll.datasets.new_york_air().dropna())
    except PatsyError, SyntaxError:
        assert note.status == "wrong"
    else:
        assert note
