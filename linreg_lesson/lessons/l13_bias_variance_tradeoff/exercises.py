"""Lesson 13: the three terms of test error, shrinkage and cross-validation."""

import numpy as np

import linreg_lesson as ll
from linreg_lesson.exercises import Planted, concept, function_exercise, value_exercise
from linreg_lesson.regression import ols
from linreg_lesson.scene import Array

concept(
    "degree_and_test_error",
    "You have 15 noisy points from a smooth hump. As the degree goes from 0 to 12, what does the "
    "test error do?",
    {
        "It keeps falling, as the curve gets closer": "Closer to these 15 points, yes. That is "
        "the training error. New points come with new noise.",
        "It falls, then rises": "The first bends follow the hump. Later ones follow the noise, "
        "which will not repeat.",
        "It falls, then stays level at the noise": "Spare coefficients are not free. Each is "
        "estimated with error, and the error goes into every prediction.",
    },
    answer="b",
)
concept(
    "which_variance_is_traded",
    "You swap a polynomial of degree 10 for a line, accepting more bias to get less variance. "
    "The variance of what?",
    {
        "Of the prediction, between samples": "A line changes less when you redraw the sample. "
        "That is the only variance that your choice of model controls.",
        "Of Y around its true mean, at each x": "That is the noise, σ². It belongs to the world, "
        "and is the same whatever you fit.",
        "Of the residuals in the training sample": "Those get larger, since a line fits the "
        "sample less closely.",
    },
    answer="a",
)
concept(
    "winner_of_many_models",
    "You cross-validate 500 models and keep the one with the lowest score. As an estimate of "
    "that model's error on new data, its score is probably…",
    {
        "fair, since no fit saw its hidden fold": "True of each model alone. But your choice "
        "among them saw every fold.",
        "too high, since each fit had less data": "That effect is real but usually small. "
        "Picking the best of 500 noisy scores pushes the other way.",
        "too low": "The winner is partly good and partly lucky. Choosing is a kind of fitting, "
        "so keep a final test set that played no part in it.",
    },
    answer="c",
)


@value_exercise(
    hints=["Add noise, bias² and variance. Each of the three is a square."],
    mistakes={
        "Square each one first: SDs and biases do not add.": lambda: 2 + 1 + 3,
        "That is the error against the true mean. A new observation has noise too.": lambda: 1 + 9,
        "You left out the bias: the predictions are off on average.": lambda: 4 + 9,
        "That is lesson 01's answer for a fixed guess. This prediction varies.": lambda: 4 + 1,
        "The bias is the mean prediction's distance from the truth, not the prediction itself.": (
            lambda: 4 + 81 + 9
        ),
        "3 is the predictions' SD. Their variance is its square.": (lambda: 4 + 1 + 3),
        "2 is the noise's SD. Its variance is the square.": (lambda: 2 + 1 + 9),
        "Square each of the three, and then add. You squared their sum.": (
            lambda: (2 + 1 + 3) ** 2
        ),
    },
    praise="Variance is the largest term, so a simpler model or more data would help most.",
)
def expected_test_error() -> float:
    return 2**2 + (10 - 9) ** 2 + 3**2


@function_exercise(
    cases=lambda: [(np.random.RandomState(n).normal(3, 2, n), 0.1 * n) for n in (6, 15, 80)],
    parts=("bias²", "variance"),
    hints=["Bias compares the truth with the average fit. When should the mean be taken?"],
    mistakes={
        Planted("Even a model that is right on average would get a bias² above zero from this."): (
            lambda guesses, truth: (np.mean((guesses - truth) ** 2), guesses.var())
        ),
        "That is the bias. Square it.": lambda guesses, truth: (
            guesses.mean() - truth,
            guesses.var(),
        ),
        "Subtract first, and then square the difference.": (
            lambda guesses, truth: (guesses.mean() ** 2 - truth**2, guesses.var())
        ),
        "Keep the signs until you have averaged: errors on opposite sides cancel in a bias.": (
            lambda guesses, truth: (np.mean(abs(guesses - truth)) ** 2, guesses.var())
        ),
    },
    praise="The mean of a square is the square of the mean plus the variance, as in lesson 01.",
)
def bias2_and_variance(guesses: Array, truth: float) -> tuple[np.floating, np.floating]:
    bias2 = (np.mean(guesses) - truth) ** 2
    return bias2, np.var(guesses)


@function_exercise(
    cases=lambda: [(2.0, 3.0, 5), (0.5, 2.0, 12), (-4.0, 1.5, 3)],
    hints=[
        "The derivative is −2(1 − a)μ² + 2aσ²/n.",
        "Set it to zero and gather the terms in a on one side.",
    ],
    mistakes={
        "The variance of ȳ is σ²/n, not σ².": lambda mu, sigma, n: mu**2 / (mu**2 + sigma**2),
        "That is 1 − a, the share that is taken away.": lambda mu, sigma, n: (
            sigma**2 / (n * mu**2 + sigma**2)
        ),
        "`sigma` is the SD. The formula needs the variance.": lambda mu, sigma, n: (
            mu**2 / (mu**2 + sigma / n)
        ),
        "The squared bias has μ², not μ.": (lambda mu, sigma, n: mu / (mu + sigma**2 / n)),
        "The variance of ȳ is σ²/n, not (σ/n)².": (
            lambda mu, sigma, n: mu**2 / (mu**2 + (sigma / n) ** 2)
        ),
    },
    praise="Signal over signal plus noise: shrink hard when data are scarce, and hardly at all "
    "when they are plentiful.",
)
def best_shrinkage(mu: float, sigma: float, n: int) -> float:
    return mu**2 / (mu**2 + sigma**2 / n)


def _simulate_sine_samples() -> list[tuple[Array, Array]]:
    rng = np.random.RandomState(13)
    xs = [np.sort(rng.uniform(0, 4, n)) for n in (20, 30, 45)]
    return [(x, np.sin(x) + rng.normal(0, 0.3, len(x))) for x in xs]


def _compute_test_mse(
    x: Array, y: Array, degree: int, training_rows: slice, test_rows: slice
) -> float:
    coef = np.polyfit(x[training_rows], y[training_rows], degree)
    return float(np.mean((y - np.polyval(coef, x))[test_rows] ** 2))


@function_exercise(
    cases=lambda: [(x, y, d, 4 + d) for d, (x, y) in enumerate(_simulate_sine_samples(), 1)],
    hints=[
        "`x[-k:]` is the last k values, and `x[:-k]` is all those before them.",
        "Give `Polynomial.fit` the earlier rows. Then compare `y[-k:]` with the curve there.",
    ],
    mistakes={
        "Your curve was fitted to every row, so it has seen the answers.": lambda x, y, d, k: (
            _compute_test_mse(x, y, d, np.s_[:], np.s_[-k:])
        ),
        "That is the training error. Score the hidden rows.": lambda x, y, d, k: _compute_test_mse(
            x, y, d, np.s_[:-k], np.s_[:-k]
        ),
        "That hides the first k rows. A forecast needs the last.": lambda x, y, d, k: (
            _compute_test_mse(x, y, d, np.s_[k:], np.s_[:k])
        ),
        "That is the sum of the squared misses. Take their mean.": lambda x, y, d, k: (
            k * _compute_test_mse(x, y, d, np.s_[:-k], np.s_[-k:])
        ),
        "Your curve was fitted to the hidden rows. Fit it to `x[:-k]` and `y[:-k]`.": (
            lambda x, y, d, k: _compute_test_mse(x, y, d, np.s_[-k:], np.s_[-k:])
        ),
        "That scores every row. Score only the last k.": (
            lambda x, y, d, k: _compute_test_mse(x, y, d, np.s_[:-k], np.s_[:])
        ),
        "That fits the first k rows. Fit all but the last k.": (
            lambda x, y, d, k: _compute_test_mse(x, y, d, np.s_[:k], np.s_[-k:])
        ),
    },
    praise="A forecast is an extrapolation, so this test is hard on high degrees. Any model can "
    "be scored this way.",
)
def forecast_error(x: Array, y: Array, degree: int, k: int) -> object:
    curve = np.polynomial.Polynomial.fit(x[:-k], y[:-k], degree)
    misses = y[-k:] - curve(x[-k:])
    return np.mean(misses**2)


@function_exercise(
    cases=_simulate_sine_samples,
    hints=[
        "With `fit = ll.ols(x, y)`, you need `fit.residuals` and `fit.leverage`.",
        "Divide, then square, then average.",
    ],
    mistakes={
        "That is the training error. Each residual needs enlarging.": lambda x, y: (
            ols(x, y).sigma2_mle
        ),
        "Divide before you square, so that 1 − leverage is squared too.": lambda x, y: np.mean(
            ols(x, y).residuals ** 2 / (1 - ols(x, y).leverage)
        ),
        "That is the sum of the squared errors. Take their mean.": (
            lambda x, y: np.sum((ols(x, y).residuals / (1 - ols(x, y).leverage)) ** 2)
        ),
        "Multiplying by 1 − leverage shrinks each residual. Divide.": (
            lambda x, y: np.mean((ols(x, y).residuals * (1 - ols(x, y).leverage)) ** 2)
        ),
        "Square each error before you average, or the signs cancel.": (
            lambda x, y: np.mean(ols(x, y).residuals / (1 - ols(x, y).leverage))
        ),
    },
    praise="n fits for the price of one. High leverage makes a residual look too small.",
)
def leave_one_out_error(x: Array, y: Array) -> object:
    fit = ll.ols(x, y)
    return np.mean((fit.residuals / (1 - fit.leverage)) ** 2)
