"""notebooks/formulas.md: its code matches its formulas, and its links and LaTeX are valid."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import linreg_lesson as ll
from linreg_lesson.paths import NOTEBOOKS
from tests.lessons.latex import LatexEvaluator
from tools.build_notebooks import SOURCES

PAGE = (NOTEBOOKS / "formulas.md").read_text("utf-8")
ROWS = [line[1:-1].split("|") for line in PAGE.splitlines() if line.startswith("|")]
LINKS = dict(re.findall(r"^\[(\d\d)\]: (.+)$", PAGE, re.MULTILINE))

n, x0, m, k = 15, 4.0, 3.0, 2
x, z, noise = np.random.RandomState(0).gamma(2, size=(3, n))
y = 2 + x + z + noise
fit, larger = ll.ols(x, y), ll.ols(np.column_stack([x, z]), y)
sxx = np.sum((x - x.mean()) ** 2)
w = (x - x.mean()) / sxx


def compute_expected_values(cov):
    """Map each code snippet on the page to its value, computed by the page's formula."""
    covariance = np.sum((x - x.mean()) * (y - y.mean())) / n
    slope = covariance / (sxx / n)
    intercept = y.mean() - slope * x.mean()
    fitted = intercept + slope * x
    e = y - fitted
    sse, sst = np.sum(e**2), np.sum((y - y.mean()) ** 2)
    s, sigma = np.sqrt(sse / (n - 2)), np.sqrt(sse / n)
    h = 1 / n + (x - x.mean()) ** 2 / sxx
    r = e / (s * np.sqrt(1 - h))
    se, t_star = s / np.sqrt(sxx), np.array([-1, 1]) * stats.t.ppf(0.975, n - 2)
    y0, h0 = y.mean() + slope * (x0 - x.mean()), 1 / n + (x0 - x.mean()) ** 2 / sxx
    X, inv = np.column_stack([np.ones(n), x]), np.linalg.inv
    return {
        "np.mean(y)": np.sum(y) / n,
        "np.var(y)": sst / n,
        "np.cov(x, y, ddof=0)[0, 1]": covariance,
        "np.corrcoef(x, y)[0, 1]": covariance / (x.std() * y.std()),
        "np.mean((y - m) ** 2)": (y.mean() - m) ** 2 + sst / n,
        "len(x) * np.var(x)": sxx,
        "fit.slope": slope,
        "fit.intercept": intercept,
        "fit.fitted": fitted,
        "fit.residuals": e,
        "fit.predict(x0)": y0,
        "fit.sse": sse,
        "fit.sigma2_mle": sigma**2,
        "fit.s2": s**2,
        "fit.sst": sst,
        "fit.ssr": np.sum((fitted - y.mean()) ** 2),
        "fit.r2": 1 - sse / sst,
        "ll.acf(fit.residuals, k)[k]": e[:-k] @ e[k:] / sse,
        "fit.leverage": h,
        "fit.standardized_residuals": r,
        "fit.cooks_distance": r**2 / 2 * h / (1 - h),
        "fit.loglik": -n / 2 * np.log(2 * np.pi) - n * np.log(sigma) - sse / (2 * sigma**2),
        "fit.stderr[1]": se,
        "fit.stderr[0]": s * np.sqrt(1 / n + x.mean() ** 2 / sxx),
        "fit.robust_stderr[1]": np.sqrt(np.sum(w**2 * e**2 / (1 - h) ** 2)),
        "fit.adjusted_r2": 1 - s**2 / (sst / (n - 1)),
        "fit.df": n - 2,
        "fit.conf_int()[1]": slope + t_star * se,
        "fit.t[1]": slope / se,
        "fit.p[1]": 2 * stats.t.sf(abs(slope / se), n - 2),
        "fit.mean_interval(x0)": y0 + t_star * s * np.sqrt(h0),
        "fit.prediction_interval(x0)": y0 + t_star * s * np.sqrt(1 + h0),
        "fit.coef": inv(X.T @ X) @ X.T @ y,
        "fit.cov": s**2 * inv(X.T @ X),
        "ll.f_test(smaller, larger).statistic": (sse - larger.sse) / (larger.sse / (n - 3)),
        "ll.gls(x, y, cov).coef": inv(X.T @ inv(cov) @ X) @ X.T @ inv(cov) @ y,
    }


def test_each_code_snippet_matches_its_formula():
    cov = 0.5 ** abs(np.arange(n)[:, None] - np.arange(n))
    expected = compute_expected_values(cov)
    assert {code for row in ROWS for code in re.findall("`(.+?)`", row[-2])} == set(expected)
    for code, value in expected.items():
        assert eval(code, globals(), {"cov": cov, "smaller": fit}) == pytest.approx(value), code


def evaluate_formula(name, symbols):
    """Evaluate the right-hand side of the first formula in the table row called `name`."""
    (formula,) = (row[1].split("$")[1] for row in ROWS if row[0].strip() == name)
    return LatexEvaluator(formula.split("=")[-1], symbols).sum()


def test_latex_formulas_match_fitted_values():
    e, h, group = fit.residuals, fit.leverage, (x > x.mean()).astype(float)
    leave_one_out_errors = [
        y[i] - ll.ols(np.delete(x, i), np.delete(y, i)).predict(x[i]) for i in range(n)
    ]
    reference, group_fit = sm.OLS(y, sm.add_constant(x)).fit(), ll.ols(group, y)
    symbols = {"n": n, "p": 2, "x": x, "x_i": x, "S_{xx}": sxx, "s": fit.s2**0.5, "t": fit.t[1]}
    symbols |= {"w_i": w, "e_i": e, "h_i": h, "r_i": fit.standardized_residuals}
    symbols |= {"SSE": fit.sse, "SST": fit.sst, r"\ell": fit.loglik}
    symbols |= {r"\hat\beta_1": larger.coef[1], r"\hat\beta_2": larger.coef[2]}
    symbols[r"\hat\delta"] = ll.ols(x, z).slope
    for name, value in {
        "Leverage": h,
        "Gap from the line fitted without point $i$": leave_one_out_errors,
        "Standardised residual": reference.get_influence().resid_studentized_internal,
        "Cook's distance": reference.get_influence().cooks_distance[0],
        "Standard error": reference.bse[1],
        "The intercept's standard error": reference.bse[0],
        "From the usual $t$ to $R^2$, for a line": reference.rsquared,
        "Robust (HC3) SE of the slope": reference.HC3_se[1],
        "Leave-one-out error": np.mean(np.square(leave_one_out_errors)),
        "Slope on $x$ when $z$ is left out": fit.slope,
        "Adjusted $R^2$": reference.rsquared_adj,
        "Overall F": reference.fvalue,
        "AIC and BIC": reference.aic,
    }.items():
        assert evaluate_formula(name, symbols) == pytest.approx(value), name
    assert evaluate_formula("Permutation p-value", {"k": 4, "B": 99}) == pytest.approx(0.05)
    design = {r"\sigma": 2.4, r"\beta_1": 0.1, "s_x": 2.3}
    slope_sd = 2.4 / (2.3 * evaluate_formula("Sample size for 80% power", design) ** 0.5)
    assert stats.norm.sf(1.96, loc=0.1 / slope_sd) == pytest.approx(0.8, abs=0.001)
    groups = {
        "y_0": y[group == 0],
        "y_1": y[group == 1],
        "n_0": n - group.sum(),
        "n_1": group.sum(),
    }
    assert evaluate_formula("Two-sample t", groups | {"s": group_fit.s2**0.5}) == pytest.approx(
        group_fit.t[1]
    )


def test_every_lesson_is_linked_and_every_row_has_a_link():
    assert sorted(LINKS.values()) == sorted(path.name for path in NOTEBOOKS.glob("*.ipynb"))
    assert all(name.startswith(number) for number, name in LINKS.items())
    for row, next_row in zip(ROWS, [*ROWS[1:], [""]], strict=True):
        if ":--" not in (row[0], next_row[0]):
            assert set(re.findall(r"\[(\d\d)\]", row[-1])) & set(LINKS), row


def test_glossary_is_sorted_and_each_term_occurs_in_its_lesson():
    terms = [(row[0].strip(" *").lower(), row[-1]) for row in ROWS if row[0].startswith(" **")]
    assert len(terms) > 40
    assert terms == sorted(terms)
    for term, links in terms:
        source = next(SOURCES.glob(re.findall(r"\d\d", links)[0] + "*"))
        assert term in source.read_text("utf-8").lower()


def test_formulas_contain_no_markdown_syntax():
    # GitHub parses Markdown first, which consumes |, *, \, and }_. It rejects \operatorname.
    for line in PAGE.splitlines():
        segments = line.split("$")
        assert len(segments) % 2, line
        for preceding_text, formula in zip(segments[::2], segments[1::2], strict=False):
            assert not re.search(r"[|*<>]|\\\W|\W_|operatorname|^ | $", formula), formula
            assert preceding_text[-1:] in ("", " "), line
