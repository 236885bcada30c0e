"""Lesson 01: mean squared error, bias and variance."""

import numpy as np

from linreg_lesson.exercises import Planted, concept, function_exercise, value_exercise
from linreg_lesson.scene import Array

concept(
    "mansion_moves",
    "The most expensive house sells for 90 thousand more. What happens to the best guess?",
    {
        "It rises by 10 under both losses": "The mean rises by 90/9 = 10. But absolute loss only "
        "asks which side of the guess a house is on, and this one has not changed sides.",
        "No change under either loss": "The median does not move. The mean must: every price "
        "goes into it.",
        "Squared loss: up 10. Absolute loss: no change": "The mean takes a ninth of the rise. "
        "The middle house is still the middle house, so the median does not move.",
        "Squared loss: no change. Absolute loss: up 10": "It is the other way round. Squaring "
        "makes a far-off value pull harder, not less.",
    },
    answer="c",
)

concept(
    "trade_bias_for_variance",
    "A friend says: “Move m a little off the mean. You accept some bias, but the variance term "
    "falls, so the MSE may improve.” Is that right?",
    {
        "No: Var(Y) does not depend on m": "The variance belongs to the prices, not to your "
        "guess, so bias buys nothing here. A real trade-off appears in lesson 13, where the "
        "prediction is estimated from a sample and has a variance of its own.",
        "Yes: that is the bias–variance trade-off": "There is such a trade-off, but not here. "
        "Drag m again and watch the lower part of the bar. Does it ever change?",
        "Only when a few prices are very high": "The derivation assumed nothing about the shape of "
        "the distribution. Look for m in the variance term.",
    },
    answer="a",
)


def _make_guess_cases() -> list[tuple[Array, float]]:
    rng = np.random.RandomState(1)
    return [(rng.gamma(3, 50, n), m) for n, m in ((5, 90.0), (12, 260.0), (40, 120.0))]


@function_exercise(
    cases=_make_guess_cases,
    hints=["`y - m` gives every error at once.", "Square the errors, then use `np.mean`."],
    mistakes={
        "That is the sum of the squared errors. The MSE is their mean.": lambda y, m: np.sum(
            (y - m) ** 2
        ),
        "You averaged first, so errors of opposite sign cancelled. Square first.": lambda y, m: (
            np.mean(y - m) ** 2
        ),
        "That is the mean absolute error. Square each error.": lambda y, m: np.mean(abs(y - m)),
        "That is the square root of the MSE. Leave it squared.": lambda y, m: np.sqrt(
            np.mean((y - m) ** 2)
        ),
        "That is the variance, which measures errors from the mean. Use m.": lambda y, m: y.var(),
    },
    praise="A sum grows with every house you add. A mean lets you compare lists of any length.",
)
def mse_of_guess(y: Array, m: float) -> np.floating:
    return np.mean((y - m) ** 2)


@value_exercise(
    hints=[
        "The variance is the mean of the square, minus the square of the mean.",
        "Both are given. Only one of them still needs squaring.",
    ],
    mistakes={
        "Square the mean before you subtract it.": lambda: 91 / 6 - 3.5,
        "A variance is never negative. Subtract the other way round.": lambda: 3.5**2 - 91 / 6,
        "That is the standard deviation. Leave out the square root.": lambda: (35 / 12) ** 0.5,
        "91/6 is already a mean of squares. Do not square it again.": lambda: (
            (91 / 6) ** 2 - 3.5**2
        ),
    },
    praise="A variance cannot be negative, so E[Y²] is never less than (E[Y])².",
    tolerance=2e-3,  # accepts 2.92
)
def die_variance() -> float:
    return 91 / 6 - 3.5**2


@function_exercise(
    cases=_make_guess_cases,
    hints=[
        "The bias is one number: how far the guess is from the mean.",
        "Which should come first, the averaging or the squaring? Move the square.",
    ],
    mistakes={
        Planted(
            "This gives the whole MSE, which is not zero even when m is the mean."
        ): lambda y, m: np.mean((y - m) ** 2),
        "That is the mean error. It still needs squaring.": lambda y, m: np.mean(y - m),
        "That is the bias. It still needs squaring.": lambda y, m: np.mean(m - y),
        "The square of a difference is not the difference of the squares.": lambda y, m: (
            y.mean() ** 2 - m**2
        ),
    },
    praise="(E[Y − m])² and E[(Y − m)²] look alike, but the gap between them is the "
    "whole variance.",
)
def squared_bias(y: Array, m: float) -> object:
    return np.mean(y - m) ** 2


@value_exercise(
    hints=["MSE is bias² plus variance.", "You are given an SD. What is the variance?"],
    mistakes={
        "Both parts need squaring: the bias, and the SD.": lambda: 3 + 4,
        "That is the bias² alone. Even a forecast of 20 would miss on most days.": lambda: 3**2,
        "That is the variance alone: the MSE of a forecast of 20.": lambda: 4**2,
        "4 is the SD. The formula needs the variance.": lambda: 3**2 + 4,
        "Square the bias before you add it.": lambda: 3 + 4**2,
        "Square each part and then add, not the other way round.": lambda: (3 + 4) ** 2,
        "That is the square root of the MSE. Leave it squared.": lambda: 5,
    },
    praise="Its square root is 5 degrees. Bias and SD combine like the sides of a right triangle.",
)
def forecast_mse() -> float:
    return (23 - 20) ** 2 + 4**2


def _make_grid_cases() -> list[tuple[Array, Array]]:
    rng = np.random.RandomState(4)
    return [(rng.exponential(80, n), np.arange(10.0 + n / 10, 400, 2)) for n in (7, 15, 41)]


@function_exercise(
    cases=_make_grid_cases,
    hints=[
        "For one guess m, the MAE is `np.mean(np.abs(y - m))`. Make a list, one for each guess.",
        "`np.argmin` gives the position of the smallest. Look that position up in `guesses`.",
    ],
    mistakes={
        "That is the position of the best guess. Return the guess itself.": lambda y, g: np.argmin(
            abs(y - g[:, None]).mean(axis=1)
        ),
        "That is the smallest MAE. Return the guess that achieves it.": lambda y, g: np.min(
            abs(y - g[:, None]).mean(axis=1)
        ),
        "The median is best of all, but it may not be among `guesses`. Score each of those.": (
            lambda y, g: np.median(y)
        ),
        "That is the guess nearest the mean. Take each error's absolute value, then average.": (
            lambda y, g: g[np.argmin(abs(g - y.mean()))]
        ),
    },
    praise="Try it on `prices` with `np.arange(100, 300)`, and compare with `np.median(prices)`.",
)
def best_absolute_guess(y: Array, guesses: Array) -> object:
    losses = [np.mean(np.abs(y - m)) for m in guesses]
    return guesses[np.argmin(losses)]


def _make_group_cases() -> list[tuple[Array, Array]]:
    rng = np.random.RandomState(2)
    groups = [rng.choice([1.0, 2.0, 5.0], n, p=[0.6, 0.25, 0.15]) for n in (30, 80)]
    return [(rng.normal(20 * group, 3 * group), group) for group in groups]


@function_exercise(
    cases=_make_group_cases,
    hints=[
        "Loop over `np.unique(group)`. `y[group == g]` holds the values of group g.",
        "Add up the squared errors of every group, and divide by `len(y)` once, at the end.",
    ],
    mistakes={
        "That uses one guess for everyone. Give each group its own mean.": lambda y, group: y.var(),
        "You gave each group the same weight. A larger group holds more of the errors.": (
            lambda y, group: np.mean([y[group == g].var() for g in np.unique(group)])
        ),
        "That is the sum of the squared errors. Finish by making it a mean.": lambda y, group: sum(
            y[group == g].var() * np.sum(group == g) for g in np.unique(group)
        ),
    },
    praise="Try `mse_within_groups(prices, size)`, then group by `houses.area`. The MSE falls "
    "further, but partly by cheating: a house alone in its group is predicted by its own price.",
)
def mse_within_groups(y: Array, group: Array) -> float:
    total = 0.0
    for g in np.unique(group):
        members = y[group == g]
        total += np.sum((members - members.mean()) ** 2)
    return total / len(y)
