"""Lesson 12: linear unbiased estimators, whitening and GLS."""

import numpy as np

from linreg_lesson.exercises.registry import (
    Planted,
    Wrong,
    concept,
    function_exercise,
    value_exercise,
)
from linreg_lesson.regression import gls, ols
from linreg_lesson.scene import Array

concept(
    "can_you_beat_ols",
    "All seven points are equally noisy. Which estimator varies least from sample to sample?",
    {
        "The end points, which are farthest apart": "They do say most about the slope. But two "
        "noise terms get no help from the other five points in cancelling out.",
        "The two means, which weigh six points equally": "Averaging helps. But points near the "
        "middle say little about the tilt, and here they count as much as the ends.",
        "Least squares": "It weighs each point by its distance from the middle. Now see whether "
        "some fourth estimator can do better still.",
    },
    answer="c",
)
concept(
    "gauss_markov_with_skew",
    "The noise is equal and uncorrelated, but strongly skewed. Is OLS still the best linear "
    "unbiased estimator?",
    {
        "Yes, at any sample size": "Look back through the nine steps. None of them mentions the "
        "shape of the noise.",
        "Only when the sample is large": "A large sample makes t intervals nearly right. This "
        "theorem is exact, even for three points.",
        "No: it needs normal noise": "Normal noise made OLS the maximum-likelihood estimate. "
        "Which step of this proof used it?",
    },
    answer="a",
)
concept(
    "what_gls_repairs",
    "You fit a trend to 98 years with AR(1) noise, and you know that ρ = 0.76. What will you "
    "mainly gain by using GLS and not OLS?",
    {
        "A slope that is right on average": "You had that already. Unbiasedness needs only that "
        "the noise has mean zero.",
        "A standard error that is right": "OLS's slope varies almost three times as much as its "
        "usual standard error says. GLS reports the truth.",
        "A slope that varies half as much": "GLS is best, but here by only a few percent. No "
        "estimator can tell a long wet period from a trend.",
    },
    answer="b",
)


def _simulate_heteroscedastic_samples() -> list[tuple[Array, Array, Array]]:
    """Return (x, y, sd) cases, where sd is each point's noise SD."""
    rng = np.random.RandomState(12)
    xs = [np.sort(rng.uniform(1, 9, n)) for n in (5, 9, 20)]
    return [(x, 2 + x + rng.normal(0, x / 2), x / 2) for x in xs]


def _make_end_weights(x: Array, first: float, last: float) -> Array:
    return np.concatenate([[first], np.zeros(len(x) - 2), [last]])


@function_exercise(
    cases=lambda: [(x,) for x, _, _ in _simulate_heteroscedastic_samples()],
    hints=["The slope is `(y[-1] - y[0]) / (x[-1] - x[0])`. What multiplies each y?"],
    mistakes={
        "Those give the rise, but not the rise over the run: Σcx is not 1.": lambda x: (
            _make_end_weights(x, -1, 1)
        ),
        "The run is a distance in x, which need not be n − 1.": lambda x: (
            _make_end_weights(x, -1, 1) / (len(x) - 1)
        ),
        "The ends are 6 apart only for x = 1, …, 7. Use `x` itself.": lambda x: (
            _make_end_weights(x, -1, 1) / 6
        ),
        "Those do not sum to zero. One end is subtracted.": lambda x: (
            _make_end_weights(x, 1, 1) / np.ptp(x)
        ),
        "Those are OLS's weights. This estimator uses only the two end points.": (
            lambda x: (x - x.mean()) / (len(x) * x.var())
        ),
    },
    praise="Unbiased, although it ignores all but two points. Being unbiased is not enough.",
)
def end_point_weights(x: Array) -> Array:
    c = np.zeros(len(x))
    c[-1] = 1 / (x[-1] - x[0])
    c[0] = -c[-1]
    return c


@function_exercise(
    cases=lambda: [(x - x.mean(), sd**2) for x, _, sd in _simulate_heteroscedastic_samples()],
    hints=["Use the middle expression of step 5, before σ² comes out."],
    mistakes={
        "A weight is squared when it comes out of a variance.": lambda c, v: c @ v,
        "Those are variances already. Do not square them again.": lambda c, v: c**2 @ v**2,
        "Pair each weight with its own variance, not with their average.": lambda c, v: (
            c @ c * v.mean()
        ),
        "That takes every variance to be 1. Multiply each term by its own.": (lambda c, v: c @ c),
        "Square each term's weight, not the whole sum.": (lambda c, v: (c @ v) ** 2),
        "That is a mean. The variance of a sum is the sum of the variances.": (
            lambda c, v: np.mean(c**2 * v)
        ),
    },
    praise="Nothing adds more variance than a large weight on a noisy point.",
)
def recipe_variance(c: Array, variances: Array) -> np.floating:
    return np.sum(c**2 * variances)


def _judge_winning_weights(answer: object) -> None:
    c, variances = np.asarray(answer, dtype=float), np.array([1.0, 1, 9])
    ols_weights, detour = np.array([-0.5, 0, 0.5]), np.array([1, -2, 1])
    # Project `c` onto the unbiased weights. Rounding to 3 decimals moves it off by under 0.0007.
    # The variance is the projection's, so that a slight bias cannot reduce it.
    unbiased = ols_weights + detour * (c @ detour) / 6
    if abs(c - unbiased).max() > 0.0007:
        if abs(c.sum()) > 1e-9:
            raise Wrong(f"Your weights sum to {c.sum():.3g}, not 0, so the intercept biases it.")
        raise Wrong(f"Σcx is {c @ [1, 2, 3]:.4g}, not 1, so the estimator is biased.")
    variance, ols_variance = (recipe_variance(w, variances) for w in (unbiased, ols_weights))
    if variance > ols_variance - 1e-9:
        raise Wrong(
            f"Unbiased, but its variance is {variance:.3g}, against OLS's {ols_variance:.3g}."
        )


@value_exercise(
    judge=_judge_winning_weights,
    hints=[
        "Adding any multiple of the detour (1, −2, 1) keeps both conditions. Check that it does.",
        "Choose the multiple that makes the third weight smaller.",
    ],
    mistakes={
        "Those are OLS's own weights, so they only tie.": lambda: [-0.5, 0, 0.5],
        "Unbiased, but it puts even more weight on the noisy point.": lambda: [0, -1, 1],
    },
    praise="OLS has variance 2.5. The best possible, from (−11, 8, 3) / 14, is 1.36.",
)
def winning_weights() -> list[float]:
    # OLS, minus a quarter of the detour (1, -2, 1). Many other answers work.
    return [-0.75, 0.5, 0.25]


@function_exercise(
    cases=_simulate_heteroscedastic_samples,
    parts=("intercept", "slope"),
    hints=["In the divided equation, what multiplies β₀?"],
    mistakes={
        Planted("This fits a different model from the divided equation."): lambda x, y, sd: (
            np.linalg.lstsq(np.c_[x**0, x / sd], y / sd)[0]
        ),
        "Divide the rows by the SD. Squaring the residuals makes it the variance.": (
            lambda x, y, sd: gls(x, y, sd**4).coef
        ),
        "That is plain OLS, with every point counting the same.": lambda x, y, sd: ols(x, y).coef,
        "Divide `y` by the SD too: the whole equation is divided.": (
            lambda x, y, sd: np.linalg.lstsq(np.c_[1 / sd, x / sd], y)[0]
        ),
        "Multiplying by the SD makes the noisy points count more. Divide.": (
            lambda x, y, sd: gls(x, y, sd**-2).coef
        ),
        "The intercept's column of ones is divided by the SD, so it is `1 / sd`.": (
            lambda x, y, sd: np.linalg.lstsq(np.c_[sd, x / sd], y / sd)[0]
        ),
    },
    praise="The divided model has no column of ones: the intercept has become the slope on 1/σ.",
)
def weighted_line(x: Array, y: Array, sd: Array) -> object:
    X = np.column_stack([1 / sd, x / sd])
    return np.linalg.lstsq(X, y / sd)[0]


def _make_correlated_designs() -> list[tuple[Array, Array, Array]]:
    return [
        (np.c_[x**0, x], y, np.outer(sd, sd) * 0.6 ** abs(x[:, None] - x))
        for x, y, sd in _simulate_heteroscedastic_samples()
    ]


@function_exercise(
    cases=_make_correlated_designs,
    parts=("intercept", "slope"),
    hints=["Step 2 whitens both sides. `lstsq` takes the whitened X, then the whitened y."],
    mistakes={
        "Multiplying by L adds correlation. Whitening uses its inverse.": lambda X, y, cov: (
            np.linalg.lstsq(np.linalg.cholesky(cov) @ X, np.linalg.cholesky(cov) @ y)[0]
        ),
        "You whitened y, but X must be whitened too.": lambda X, y, cov: np.linalg.lstsq(
            X, np.linalg.solve(np.linalg.cholesky(cov), y)
        )[0],
        "You whitened X, but y must be whitened too.": lambda X, y, cov: np.linalg.lstsq(
            np.linalg.solve(np.linalg.cholesky(cov), X), y
        )[0],
        "That whitens twice. Use the square root L, not Σ itself.": lambda X, y, cov: (
            np.linalg.lstsq(np.linalg.solve(cov, X), np.linalg.solve(cov, y))[0]
        ),
        "That is plain OLS. Whiten X and y first.": (lambda X, y, cov: np.linalg.lstsq(X, y)[0]),
    },
    praise="That is all `ll.gls` does: whiten, then call the same solver as `ll.ols`.",
)
def gls_by_whitening(X: Array, y: Array, cov: Array) -> object:
    L = np.linalg.cholesky(cov)
    return np.linalg.lstsq(np.linalg.solve(L, X), np.linalg.solve(L, y))[0]


def _compute_shocks(values: Array, rho: float, first_factor: float) -> Array:
    return np.append(first_factor * values[0], values[1:] - rho * values[:-1])


@function_exercise(
    cases=lambda: [
        (y, rho)
        for (_, y, _), rho in zip(
            _simulate_heteroscedastic_samples(), (0.76, 0.3, -0.5), strict=True
        )
    ],
    hints=[
        "`values[1:]` is this year and `values[:-1]` is last year.",
        "If the noise has variance v, then v = ρ²v + Var(shock). Scale by the ratio of the SDs.",
    ],
    mistakes={
        "The shocks are right, but the first value is noisier than they are.": lambda v, rho: (
            _compute_shocks(v, rho, 1)
        ),
        "That factor is a ratio of variances. Values scale like SDs.": lambda v, rho: (
            _compute_shocks(v, rho, 1 - rho**2)
        ),
        "That makes the first value noisier still. It should shrink.": lambda v, rho: (
            _compute_shocks(v, rho, (1 - rho**2) ** -0.5)
        ),
        "A shock is this year's value minus ρ times last year's. You added.": (
            lambda v, rho: _compute_shocks(v, -rho, np.sqrt(1 - rho**2))
        ),
        "Multiply last year's value by ρ before you subtract it.": (
            lambda v, rho: _compute_shocks(v, 1, np.sqrt(1 - rho**2))
        ),
        "ρ is squared when it comes out of a variance.": (
            lambda v, rho: _compute_shocks(v, rho, np.sqrt(1 - rho))
        ),
        "The years are swapped. `values[1:]` is this year.": (
            lambda v, rho: np.append(np.sqrt(1 - rho**2) * v[0], v[:-1] - rho * v[1:])
        ),
    },
    praise="Do this to y and to each column of X, and OLS becomes GLS: the Prais–Winsten method.",
)
def whiten_ar1(values: Array, rho: float) -> Array:
    first = np.sqrt(1 - rho**2) * values[0]
    rest = values[1:] - rho * values[:-1]
    return np.append(first, rest)
