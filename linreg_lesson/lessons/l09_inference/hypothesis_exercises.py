"""Lesson 09's session on hypothesis tests: permutation and one-sided p-values, errors and power."""

import numpy as np

from linreg_lesson.exercises import Planted, concept, function_exercise
from linreg_lesson.scene import Array

concept(
    "which_error_is_possible",
    "A study tests “the slope is 0” at α = 0.05 and gets p = 0.20. Which error might it have made?",
    {
        "A type I error": "A type I error is a false rejection. With p above α, this study did "
        "not reject the null hypothesis.",
        "A type II error": "It did not reject the null hypothesis. That is an error if the true "
        "slope is not 0, and the study cannot tell whether it is.",
        "Either one": "Before the data came in, either was possible. Once the decision is made, "
        "only one of them can apply.",
        "Neither, if the arithmetic was right": "These errors come from the luck of the sample. "
        "A test that is carried out perfectly still makes them.",
    },
    answer="b",
)
concept(
    "power_of_25_families",
    "Suppose that the true slope is 0.45, as in Galton's whole table. How often will a study of "
    "25 families reject “the slope is 0”, in a two-sided test at α = 0.05?",
    {
        "About 5% of the time": "That is how often it rejects when the true slope is 0. A real "
        "slope moves t toward the rejection region.",
        "About half of the time": "The slope is about two standard errors from 0, and so is the "
        "critical value. About half of the estimates fall on each side of it.",
        "About 95% of the time": "95% is how often a true null hypothesis survives. Choosing α "
        "does not fix how often a false one is detected.",
        "Always, because the null hypothesis is false": "Three of the seven assistants did not "
        "reject it. A small sample can hide a real slope.",
    },
    answer="b",
)


def _simulate_shuffled_slopes() -> list[tuple[float, Array]]:
    rng = np.random.RandomState(9)
    # In the first case `observed` is negative and tied with some shuffles, so both affect p.
    return [
        (-0.5, rng.randint(-7, 8, 59) / 10),
        (0.31, rng.normal(0, 0.2, 499)),
        (9.0, rng.normal(0, 1, 99)),
    ]


def _apply_add_one_rule(is_extreme: object) -> float:
    flags = np.asarray(is_extreme)
    return float((flags.sum() + 1) / (flags.size + 1))


@function_exercise(
    cases=_simulate_shuffled_slopes,
    hints=[
        "Compare `np.abs(shuffled)` with `abs(observed)`. `np.sum` counts the True values.",
        "The observed pairing counts too: add 1 to that count, and 1 to `len(shuffled)`.",
    ],
    mistakes={
        "That leaves out the observed pairing. Add 1 to the count and to the total.": (
            lambda observed, shuffled: np.mean(abs(shuffled) >= abs(observed))
        ),
        "The observed pairing belongs in the total too: divide by B + 1.": (
            lambda observed, shuffled: (np.sum(abs(shuffled) >= abs(observed)) + 1) / len(shuffled)
        ),
        "A tie is at least as extreme, so it counts. Use `>=`.": lambda observed, shuffled: (
            _apply_add_one_rule(abs(shuffled) > abs(observed))
        ),
        "That counts one tail. Compare distances from 0, whatever their signs.": (
            lambda observed, shuffled: _apply_add_one_rule(shuffled >= observed)
        ),
        "The shuffled slopes can be extreme on either side. Take their absolute values.": (
            lambda observed, shuffled: _apply_add_one_rule(shuffled >= abs(observed))
        ),
        "The observed slope can be negative. Take its absolute value too.": (
            lambda observed, shuffled: _apply_add_one_rule(abs(shuffled) >= observed)
        ),
        "Those are the less extreme shuffles. Count the ones at least as far from 0.": (
            lambda observed, shuffled: _apply_add_one_rule(abs(shuffled) <= abs(observed))
        ),
    },
    praise="The same count tests any statistic that you can recompute after a shuffle.",
)
def compute_permutation_p(observed: float, shuffled: Array) -> object:
    extreme_count = np.sum(np.abs(shuffled) >= abs(observed))
    return (extreme_count + 1) / (len(shuffled) + 1)


def _compute_upper_tail(t: float, df: float) -> float:
    from scipy.special import stdtr

    return float(stdtr(df, -t))


@function_exercise(
    cases=lambda: [(-2.4, 8), (1.3, 23), (-0.6, 4)],
    hints=[
        "Try `t = -3`. Is a steeply falling line evidence that the slope is positive?",
        "The p-value is the area to the right of t itself, wherever t is.",
    ],
    mistakes={
        Planted("Halving the two-sided p-value works only if t has the predicted sign."): (
            lambda t, df: _compute_upper_tail(abs(t), df)
        ),
        "That is the left tail, which tests for a negative slope.": lambda t, df: (
            _compute_upper_tail(-t, df)
        ),
        "That is the two-sided p-value. Only large positive t counts here.": lambda t, df: (
            2 * _compute_upper_tail(abs(t), df)
        ),
        "The tail is right, but a one-sided p-value is not doubled.": lambda t, df: (
            2 * _compute_upper_tail(t, df)
        ),
        "The sign is handled. But `sf` is one tail already, so do not halve it.": lambda t, df: (
            _compute_upper_tail(t, df) / 2
        ),
        "That uses the normal distribution. With s in place of σ, use t.": lambda t, df: (
            _compute_upper_tail(t, 1e12)
        ),
    },
    praise="A negative t gives a p-value above 0.5: it is no evidence at all for a positive slope.",
)
def compute_one_sided_p(t: float, df: int) -> object:
    from scipy import stats

    return stats.t.sf(t, df)


def _simulate_t_statistics() -> list[tuple[Array, int, float]]:
    rng = np.random.RandomState(9)
    settings = ((1.0, 4, 0.1), (-2.5, 8, 0.01), (2.0, 23, 0.05))
    return [(shift + rng.standard_t(df, 2000), df, alpha) for shift, df, alpha in settings]


def _compute_exceedance_rate(t: Array, df: float, tail_area: float) -> float:
    from scipy.special import stdtrit

    return float(np.mean(t > stdtrit(df, 1 - tail_area)))


@function_exercise(
    cases=_simulate_t_statistics,
    hints=[
        "Each tail holds `alpha / 2`, so the critical value is `stats.t.ppf(1 - alpha / 2, df)`.",
        "Compare `np.abs(t)` with it. The mean of True and False values is the share of True.",
    ],
    mistakes={
        "That is the share that do not reject: the type II error rate.": lambda t, df, alpha: (
            1 - _compute_exceedance_rate(abs(t), df, alpha / 2)
        ),
        "That puts all of `alpha` in each tail. Split it between the two.": lambda t, df, alpha: (
            _compute_exceedance_rate(abs(t), df, alpha)
        ),
        "A two-sided test also rejects when t is far below 0.": lambda t, df, alpha: (
            _compute_exceedance_rate(t, df, alpha / 2)
        ),
        "That is a one-sided test. Use both tails, with half of `alpha` in each.": (
            lambda t, df, alpha: _compute_exceedance_rate(t, df, alpha)
        ),
        "That is the normal critical value. Use the t distribution, with `df`.": (
            lambda t, df, alpha: _compute_exceedance_rate(abs(t), 1e12, alpha / 2)
        ),
        "That always tests at 0.05. Use `alpha`.": lambda t, df, alpha: _compute_exceedance_rate(
            abs(t), df, 0.025
        ),
        "The critical value depends on `alpha` and `df`, so it is not always 1.96.": (
            lambda t, df, alpha: np.mean(abs(t) > 1.96)
        ),
        "Every study rejects, because your critical value is negative. `ppf` takes the area to "
        "the left.": lambda t, df, alpha: 1,
    },
    praise="Simulate, test and count: that gives the power of any test, with or without a formula.",
)
def estimate_power(t: Array, df: int, alpha: float) -> object:
    from scipy import stats

    t_star = stats.t.ppf(1 - alpha / 2, df)
    return np.mean(np.abs(t) > t_star)


def _compute_required_n(
    slope: float, sigma: float, sd_x: float, power: float, quantile: float = 0.975
) -> float:
    from scipy.special import ndtri

    return float(((ndtri(quantile) + ndtri(power)) * sigma / (slope * sd_x)) ** 2)


@function_exercise(
    cases=lambda: [(0.45, 2.4, 1.7, 0.9), (-0.2, 1.5, 3.0, 0.8), (3.0, 40.0, 2.5, 0.95)],
    hints=[
        "Only the 0.84 depends on the power. It is `stats.norm.ppf(0.8)`.",
        "Add 1.96 to `stats.norm.ppf(power)`, and put the sum in place of 2.8.",
    ],
    mistakes={
        "That is √n. Square it.": lambda slope, sigma, sd_x, power: (
            _compute_required_n(slope, sigma, sd_x, power) ** 0.5
        ),
        "2.8 is for a power of 80% only. Work out its second part from `power`.": (
            lambda slope, sigma, sd_x, power: (2.8 * sigma / (slope * sd_x)) ** 2
        ),
        "With 1.96 alone, half of the studies fall short. Add the quantile for `power`.": (
            lambda slope, sigma, sd_x, power: _compute_required_n(slope, sigma, sd_x, 0.5)
        ),
        "That is for a one-sided test. A two-sided test has 2.5% in each tail.": (
            lambda slope, sigma, sd_x, power: _compute_required_n(slope, sigma, sd_x, power, 0.95)
        ),
        "More power needs more data. Add the quantile of `power`, not of `1 - power`.": (
            lambda slope, sigma, sd_x, power: _compute_required_n(slope, sigma, sd_x, 1 - power)
        ),
        "You would round up in practice, but here return n before rounding.": (
            lambda slope, sigma, sd_x, power: np.ceil(
                _compute_required_n(slope, sigma, sd_x, power)
            )
        ),
    },
    praise="The slope is squared, so half the slope takes four times the sample.",
    tolerance=1e-4,
)
def compute_sample_size(slope: float, sigma: float, sd_x: float, power: float) -> object:
    from scipy import stats

    distance = stats.norm.ppf(0.975) + stats.norm.ppf(power)
    return (distance * sigma / (slope * sd_x)) ** 2
