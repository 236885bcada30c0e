"""Agreement with certified values, published figures and statsmodels."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import linreg_lesson as ll

NIST_DIGITS = {
    "Norris": 12,
    "Pontius": 12,
    "NoInt1": 14,
    "NoInt2": 14,
    "Longley": 12,
    "Filip": 7,
    "Wampler1": 9,
    "Wampler2": 12,
    "Wampler3": 9,
    "Wampler4": 7.5,
    "Wampler5": 5.5,
}
COURSE_FITS = [
    ("galton", ["father"], "son"),
    ("galton", ["father", "mother"], "son"),
    ("ames", ["area"], "price"),
    ("ames", ["area", "bedrooms", "year_built", "lot_area", "quality"], "price"),
    ("engel", ["income"], "food"),
    ("lake_huron", ["year"], "level"),
    ("anscombe", ["x"], "y"),
]


@pytest.mark.parametrize(("name", "digits"), NIST_DIGITS.items())
def test_fit_matches_nist_certified_values(shared, name, digits):
    path = shared / "reference" / "nist" / f"{name}.dat"
    text = path.read_text(encoding="utf-8")
    terms, coef, stderr = np.array(re.findall(r"^\s+B(\d+)\s+(\S+)\s+(\S+)", text, re.M), float).T
    data = np.loadtxt(path, skiprows=60)
    y, x = data[:, 0], data[:, 1:]
    if x.shape[1] == 1:
        x = x ** terms[terms > 0]
    fit = ll.ols(x, y, intercept=bool(terms[0] == 0))
    assert_allclose(fit.coef, coef, rtol=10.0**-digits)
    assert_allclose(fit.stderr, stderr, rtol=1e-7)
    assert fit.r2 == pytest.approx(float(re.search(r"R-Squared\s+(\S+)", text)[1]), rel=1e-9)


def test_cuyahoga_fit_matches_published_values(shared):
    river = ll.datasets.cuyahoga()
    fit = ll.ols(np.log(river.discharge_cms), river.tds_mgL)
    assert_allclose(fit.coef, [609.5487272461863, -111.63106902057183], rtol=1e-10)
    assert fit.s2 == pytest.approx(5266.230284046525, rel=1e-10)
    assert fit.loglik == pytest.approx(-398.228586, abs=1e-6)
    assert_allclose(fit.mean_interval(np.log(10)), [335.198, 369.820], atol=1e-3)
    assert_allclose(fit.prediction_interval(np.log(10)), [206.669, 498.349], atol=1e-3)


def assert_same_fit(fit, reference):
    for actual, expected in [
        (fit.coef, reference.params),
        (fit.stderr, reference.bse),
        (fit.t, reference.tvalues),
        (fit.p, reference.pvalues),
        (fit.cov, reference.cov_params()),
        (fit.conf_int(0.9), reference.conf_int(0.1)),
        (fit.fitted, reference.fittedvalues),
        (fit.residuals, reference.resid),
        ([fit.sse, fit.ssr, fit.s2], [reference.ssr, reference.ess, reference.scale]),
        ([fit.r2, fit.loglik, fit.df], [reference.rsquared, reference.llf, reference.df_resid]),
    ]:
        assert_allclose(actual, expected, rtol=1e-7, atol=1e-10 * np.abs(expected).max())


def assert_same_influence(fit, design, y):
    reference = sm.OLS(y, design).fit().get_influence()
    assert_allclose(fit.leverage, reference.hat_matrix_diag, rtol=1e-7)
    assert_allclose(fit.standardized_residuals, reference.resid_studentized_internal, atol=1e-8)
    assert_allclose(fit.cooks_distance, reference.cooks_distance[0], atol=1e-8)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("dataset", "xs", "y"), COURSE_FITS)
def test_ols_agrees_with_statsmodels(dataset, xs, y, intercept):
    table = getattr(ll.datasets, dataset)().dropna(subset=[*xs, y])
    design = table[xs].to_numpy(float)
    design = sm.add_constant(design) if intercept else design
    fit, reference = ll.ols(xs, y, intercept, data=table), sm.OLS(table[y].to_numpy(), design).fit()
    assert_same_fit(fit, reference)
    assert_same_influence(fit, design, fit.y)
    prediction = reference.get_prediction(design[:9])
    assert_allclose(fit.predict(table[:9]), prediction.predicted_mean)
    assert_allclose(fit.mean_interval(table[:9]), prediction.conf_int())
    assert_allclose(
        fit.prediction_interval(table[:9], 0.8), prediction.conf_int(obs=True, alpha=0.2)
    )


@pytest.mark.parametrize("intercept", [True, False])
def test_weighted_engel_agrees_with_statsmodels(intercept):
    income, food = ll.datasets.engel()[["income", "food"]].to_numpy().T
    design = sm.add_constant(income) if intercept else income[:, None]
    fit = ll.gls(income, food, income**2, intercept)
    reference = sm.WLS(food, design, income**-2).fit()
    assert_same_fit(fit, reference)
    assert_same_influence(fit, reference.model.wexog, reference.model.wendog)
    prediction = reference.get_prediction(design, weights=income**-2)
    assert_allclose(fit.mean_interval(income), prediction.conf_int())
    assert_allclose(
        fit.prediction_interval(income, variance=income**2), prediction.conf_int(obs=True)
    )


def test_correlated_lake_huron_agrees_with_statsmodels():
    year, level = ll.datasets.lake_huron()[["year", "level"]].to_numpy(float).T
    rho = ll.acf(ll.ols(year, level).residuals, 1)[1]
    cov = rho ** abs(year - year[:, None])
    fit, reference = ll.gls(year, level, cov), sm.GLS(level, sm.add_constant(year), cov).fit()
    assert_allclose([rho, fit.slope, fit.stderr[1]], [0.761596, -0.0207767, 0.0097114], rtol=1e-5)
    assert_same_fit(fit, reference)
    assert_same_influence(fit, reference.model.wexog, reference.model.wendog)


@pytest.mark.parametrize("smaller_names", [[], ["area"], ["rooms", "area"]])
def test_f_test_agrees_with_statsmodels(smaller_names):
    ames, larger_names = ll.datasets.ames()[:60].assign(one=1.0), ["area", "bedrooms", "rooms"]
    result = ll.f_test(*(ll.ols(xs, "price", data=ames) for xs in (smaller_names, larger_names)))
    small, large = (
        sm.OLS(ames.price, ames[["one", *xs]]).fit() for xs in (smaller_names, larger_names)
    )
    assert_allclose([result.statistic, result.p, result.df[0]], large.compare_f_test(small))


def test_acf_and_qq_positions_agree_with_statsmodels_and_scipy():
    level = ll.datasets.lake_huron().level
    assert_allclose(ll.acf(level, 20), sm.tsa.acf(level, nlags=20))
    assert_allclose(ll.qq_positions(98), stats.norm.ppf((np.arange(98) + 0.5) / 98))
