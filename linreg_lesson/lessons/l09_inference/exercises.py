"""Lesson 09: standard errors, intervals, p-values and coverage."""

import numpy as np

import linreg_lesson as ll
from linreg_lesson.exercises import Planted, concept, function_exercise, value_exercise
from linreg_lesson.regression import Fit
from linreg_lesson.scene import Array

from .studies import compute_lower_tail, fit_study

concept(
    "what_95_percent_means",
    "A study's 95% interval for the slope is 0.2 to 0.8. Which statement is right?",
    {
        "95% of the data lie between 0.2 and 0.8": "The interval is about a slope, not about "
        "data points. It shrinks as n grows, while the scatter of the data does not.",
        "95% of future studies will get a slope between 0.2 and 0.8": "That would hold if this "
        "interval were centred on the truth. It is centred on an estimate, which is itself off.",
        "It came from a method that catches the true slope in 95% of studies": "The 95% is the "
        "method's record. This one interval either caught the truth or missed it.",
        "The true slope varies, and spends 95% of its time between 0.2 and 0.8": "The true slope "
        "is one fixed number. What varies from study to study is the interval.",
    },
    answer="c",
)
concept(
    "what_a_p_value_is",
    "A test of “the slope is 0” gives p = 0.07. What does that say?",
    {
        "There is a 7% chance that the true slope is 0": "The calculation starts by assuming "
        "that the slope is 0, so it cannot also give the chance of that.",
        "If the slope were 0, 7% of studies would get a t this far from 0": "It is a probability "
        "about data, worked out in a world where the null hypothesis and the model both hold.",
        "The slope is 0, since p is above 0.05": "A small study often misses a real slope. Look "
        "at the interval: it may hold large slopes as well as 0.",
        "The slope is too small to matter, whether or not it is exactly 0": "A p-value mixes the "
        "slope's size with the sample's size. To judge importance, read the slope in its units.",
    },
    answer="b",
)
concept(
    "which_fault_breaks_coverage",
    "You fit a trend over time. Which fault will pull the coverage of the slope's 95% interval "
    "furthest below 95%?",
    {
        "Noise that is correlated in time": "Neighbours repeat each other, so the sample holds "
        "far less information than the formula assumes. Go and see how far it falls.",
        "Noise that is strongly skewed": "The slope is a weighted sum of many noise terms, and "
        "sums are close to normal even when their terms are not.",
        "Values of x that fall in two separate clumps": "That is no fault at all. The derivation "
        "works for any values of x that are not all equal.",
    },
    answer="a",
)


@value_exercise(
    hints=["Sxx is n times the variance of x. What does doubling the spread do to a variance?"],
    mistakes={
        "That counts only one of the two changes. Both enlarge Sxx.": lambda: 0.2 / 2,
        "The SD goes with the square root of Sxx, not with Sxx itself.": lambda: 0.2 / 16,
        "Doubling the spread of x multiplies its variance by more than 2.": lambda: 0.2 / 8**0.5,
        "Four times the data does not divide the SD by 4: n is under a root.": lambda: 0.2 / 8,
        "Sxx is in the denominator, so a larger Sxx makes the SD smaller.": (lambda: 0.2 * 4),
        "The two changes do not cancel. A wider spread of x also makes the slope more precise.": (
            lambda: 0.2
        ),
    },
    praise="Doubling the spread of x bought as much as quadrupling the sample.",
)
def redesigned_slope_sd() -> float:
    # Sxx grows 4 times through n, and 2² times through the spread.
    return float(0.2 / np.sqrt(4 * 2**2))


def _simulate_samples() -> list[tuple[Array, Array]]:
    rng = np.random.RandomState(9)
    xs = [rng.uniform(2, 12, n) for n in (6, 15, 40)]
    return [(x, 3 + 0.3 * x + rng.normal(0, 2, x.size)) for x in xs]


def _compute_slope_se(x: Array, y: Array) -> float:
    return float(ll.ols(x, y).stderr[1])


@function_exercise(
    cases=_simulate_samples,
    hints=[
        "s² is `np.sum(e**2) / (len(x) - 2)`.",
        "Sxx is `np.sum((x - x.mean()) ** 2)`. Divide, then take the square root.",
    ],
    mistakes={
        "That is the slope's estimated variance. A standard error is an SD.": lambda x, y: (
            _compute_slope_se(x, y) ** 2
        ),
        "You divided SSE by n. Two coefficients were fitted, so s² has another divisor.": (
            lambda x, y: _compute_slope_se(x, y) * np.sqrt(1 - 2 / len(x))
        ),
        "Sxx is a sum, not a mean. With the variance of x, more data would never help.": (
            lambda x, y: _compute_slope_se(x, y) * np.sqrt(len(x))
        ),
        "s/√n is the standard error of a mean. A slope's depends on the spread of x.": (
            lambda x, y: np.sqrt(ll.ols(x, y).s2 / len(x))
        ),
        "That is s, the SD of the residuals. Divide it by √Sxx.": (
            lambda x, y: np.sqrt(ll.ols(x, y).s2)
        ),
        "Sxx is a sum of squared deviations. Subtract the mean of x first.": (
            lambda x, y: np.sqrt(ll.ols(x, y).s2 / (x @ x))
        ),
        "Sxx belongs under the square root too.": (
            lambda x, y: np.sqrt(ll.ols(x, y).s2) / (len(x) * x.var())
        ),
        "s measures the scatter about the line, not about ȳ. Use the residuals.": (
            lambda x, y: y.std(ddof=1) / np.sqrt(len(x) * x.var())
        ),
    },
    praise="One sample has told you how much the samples you never drew would disagree.",
)
def slope_standard_error(x: Array, y: Array) -> object:
    e = ll.ols(x, y).residuals
    s2 = np.sum(e**2) / (len(x) - 2)
    return np.sqrt(s2 / np.sum((x - x.mean()) ** 2))


def _compute_t_interval(slope: float, se: float, df: float, quantile: float) -> tuple[float, float]:
    from scipy.special import stdtrit

    margin = float(stdtrit(df, quantile)) * se
    return slope - margin, slope + margin


@function_exercise(
    cases=lambda: [(0.5, 0.2, 5), (-3.0, 1.1, 12), (12.0, 0.7, 40)],
    parts=("lower end", "upper end"),
    hints=[
        "Both errors are in the call to `stats.t.ppf`.",
        "The 5% that is left over is shared between two tails. And how many coefficients were "
        "fitted?",
    ],
    mistakes={
        Planted("Both errors are still there. Look at each argument of `ppf`."): lambda b, se, n: (
            _compute_t_interval(b, se, n - 1, 0.95)
        ),
        "The degrees of freedom are right. But this leaves 5% in each tail, so it is a 90% "
        "interval.": lambda b, se, n: _compute_t_interval(b, se, n - 2, 0.95),
        "The tails are right. But n − 1 is for a mean, and a line has two coefficients.": (
            lambda b, se, n: _compute_t_interval(b, se, n - 1, 0.975)
        ),
        "1.96 is for a known σ. With s in its place, the cut-off depends on n.": lambda b, se, n: (
            b - 1.96 * se,
            b + 1.96 * se,
        ),
        "That is the normal cut-off, for a known σ. With s in its place, use t.": lambda b, se, n: (
            _compute_t_interval(b, se, 1e12, 0.975)
        ),
        "A line has two coefficients, so t has fewer than n degrees of freedom.": lambda b, se, n: (
            _compute_t_interval(b, se, n, 0.975)
        ),
    },
    praise="`fit.conf_int()` does this for each coefficient.",
)
def slope_interval(slope: float, se: float, n: int) -> tuple[float, float]:
    from scipy import stats

    t_star = stats.t.ppf(0.975, n - 2)
    return slope - t_star * se, slope + t_star * se


def _simulate_intervals() -> list[tuple[Array, Array, float]]:
    rng = np.random.RandomState(9)
    centres = [(truth, rng.normal(truth, 1, m)) for truth, m in ((0.6, 50), (-2.0, 200))]
    return [(centre - 1.3, centre + 1.3, truth) for truth, centre in centres]


def _flag_covering_intervals(low: Array, high: Array, truth: float) -> Array:
    return np.where((low <= truth) & (truth <= high), 1.0, 0.0)


@function_exercise(
    cases=_simulate_intervals,
    hints=[
        "`low <= truth` is an array of True and False. Join two such arrays with `&`, each in "
        "parentheses.",
        "The mean of an array of True and False is the share that are True.",
    ],
    mistakes={
        "That is a count. Return a share, between 0 and 1.": lambda *case: _flag_covering_intervals(
            *case
        ).sum(),
        "That is the share that miss.": lambda *case: 1 - _flag_covering_intervals(*case).mean(),
        "An interval can also miss by lying wholly below the truth.": lambda *case: np.mean(
            case[0] <= case[2]
        ),
        "Every interval passes at least one of the two tests. It must pass both.": lambda *_: 1,
        "An interval can also miss by lying wholly above the truth.": (
            lambda *case: np.mean(case[2] <= case[1])
        ),
    },
    praise="Notice that you needed the truth. Coverage can be measured only in a simulation.",
)
def share_caught(low: Array, high: Array, truth: float) -> np.floating:
    return np.mean((low <= truth) & (truth <= high))


@value_exercise(
    given=lambda: (fit_study("father", 25),),
    hints=[
        "t counts the standard errors between the estimate and the value under test, here 1.",
        "`stats.t.sf(abs(t), study.df)` is the area of one tail.",
    ],
    mistakes={
        "That tests a slope of 0. Measure the distance from 1.": lambda study: study.p[1],
        "That is one tail. A slope as far above 1 would be just as surprising.": lambda study: (
            compute_lower_tail(study, 1)
        ),
        "A probability cannot exceed 1. Your t is negative: take its absolute value.": (
            lambda study: 2 * (1 - compute_lower_tail(study, 1))
        ),
        "That uses the normal distribution. With s in place of σ, use t.": lambda study: (
            2 * compute_lower_tail(study, 1, 1e12)
        ),
        "n − 1 degrees of freedom are for a mean. A line has two coefficients.": lambda study: (
            2 * compute_lower_tail(study, 1, study.n - 1)
        ),
        "Fitting the line used up some of the n degrees of freedom.": lambda study: (
            2 * compute_lower_tail(study, 1, study.n)
        ),
        "That is the t statistic. The p-value is the area of the two tails beyond it.": (
            lambda study: (study.slope - 1) / study.stderr[1]
        ),
        "That is the area between −t and t. The p-value is the area outside.": (
            lambda study: 1 - 2 * compute_lower_tail(study, 1)
        ),
        "That is the area above a negative t. Take the tail beyond |t|, and double it.": (
            lambda study: 1 - compute_lower_tail(study, 1)
        ),
    },
    praise="Just above 0.05, which agrees with the interval: it reaches just past 1.",
)
def p_for_slope_one(study: Fit) -> float:
    from scipy import stats

    t = (study.slope - 1) / study.stderr[1]
    return float(2 * stats.t.sf(abs(t), study.df))


def _make_heteroscedastic_cases() -> list[tuple[Array, Array]]:
    x = np.linspace(1, 10, 12)
    return [(x, 0.1 * x**2), (x**2, 1 + x), (x, 6 - abs(x - 5))]


@function_exercise(
    cases=_make_heteroscedastic_cases,
    hints=[
        "Go back to the variance derivation. Step 1 still holds, and step 2 does not.",
        "Compute the weights `w`. Term i of the sum has variance `w[i] ** 2 * sd[i] ** 2`.",
    ],
    mistakes={
        "That is the variance. Return the SD.": lambda x, sd: (
            np.mean((x - x.mean()) ** 2 * sd**2) / (len(x) * x.var() ** 2)
        ),
        "You put the average variance into the usual formula. Each point's own variance has to "
        "meet its own weight.": lambda x, sd: np.sqrt(np.mean(sd**2) / (len(x) * x.var())),
        "You put the average SD into the usual formula. Keep each SD inside the sum.": (
            lambda x, sd: sd.mean() / np.sqrt(len(x) * x.var())
        ),
        "Variances add; SDs do not.": lambda x, sd: np.mean(abs(x - x.mean()) * sd) / x.var(),
        "`sd` holds SDs. Square them to get the variances.": (
            lambda x, sd: np.sqrt(np.mean((x - x.mean()) ** 2 * sd) / (len(x) * x.var() ** 2))
        ),
    },
    praise="Put each |residual| in place of its SD, and you have a “robust” standard error.",
)
def fan_slope_sd(x: Array, sd: Array) -> float:
    w = (x - x.mean()) / np.sum((x - x.mean()) ** 2)
    return float(np.sqrt(np.sum(w**2 * sd**2)))
