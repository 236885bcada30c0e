"""Lesson 15: indicators, baselines, slopes within groups and interactions."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

import linreg_lesson as ll
from linreg_lesson import datasets
from linreg_lesson.exercises.registry import Planted, concept, function_exercise, value_exercise
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import Array

if TYPE_CHECKING:
    from pandas import DataFrame

type Labels = NDArray[np.str_]

concept(
    "bills_within_a_species",
    "Among 342 penguins of three species, those with longer bills have thinner bills, on average. "
    "What can you conclude about the penguins of any one species?",
    {
        "Longer bills are thinner in every species": "That seems to follow, but it does not. The "
        "overall slope also compares one species with another.",
        "Longer bills are thinner in at least one species": "Even this need not be so. The "
        "differences between species can outweigh the slope inside every one of them.",
        "Nothing: the slope could have either sign": "In fact it is positive in all three. The "
        "next picture shows how.",
    },
    answer="c",
)
concept(
    "change_the_baseline",
    "You refit the model with Gentoo as the baseline, in place of Adelie. What changes?",
    {
        "The coefficients, but not the fitted values": "Each fitted value is still its species' "
        "mean. The coefficients describe those means from a new starting point.",
        "The fitted values, but not the coefficients": "The intercept is the baseline's mean, so "
        "it must change. Would the best prediction for a Chinstrap change?",
        "Both, so you should pick the baseline with the best R²": "Either set of columns can give "
        "each species any mean. The best fit is the same, and so is R².",
    },
    answer="a",
)
concept(
    "move_the_centre",
    "A colleague fits the same model, but measures flipper length from 210 mm and not from 205. "
    "Which of these will differ from yours?",
    {
        "The difference between the Gentoo and Adelie slopes": "Moving zero relabels the axis. "
        "It turns no line.",
        "The main effect of Gentoo": "It is now the gap at 210 mm, where the lines are further "
        "apart: 216 + 5 × 21.8 = 325 g.",
        "The predicted mass of a Gentoo with 220 mm flippers": "The three lines are the same, "
        "so every prediction is the same.",
    },
    answer="b",
)


def _simulate_sample_pairs() -> list[tuple[Array, Array]]:
    rng = np.random.RandomState(15)
    return [(rng.normal(5, 1, m), rng.normal(7, 3, n)) for m, n in ((6, 11), (14, 5), (30, 41))]


def _compute_pooled_t(y0: Array, y1: Array, mean_count: int, variance_factor: float) -> object:
    sse = len(y0) * y0.var() + len(y1) * y1.var()
    return (y1.mean() - y0.mean()) / np.sqrt(
        sse / (len(y0) + len(y1) - mean_count) * variance_factor
    )


@function_exercise(
    cases=_simulate_sample_pairs,
    hints=[
        "A residual is a value minus its own group's mean. Add the squares from both groups.",
        "Divide SSE by n − 2 to get s². Then use the formula for t above.",
    ],
    mistakes={
        "Two means were estimated, so s² divides by n − 2.": lambda a, b: _compute_pooled_t(
            a, b, 0, 1 / len(a) + 1 / len(b)
        ),
        "Each mean has its own error. Use 1/n₀ + 1/n₁, not 1/n.": lambda a, b: _compute_pooled_t(
            a, b, 2, 1 / (len(a) + len(b))
        ),
        "SSE is a sum of squares, but a variance is a mean of them.": lambda a, b: (
            (b.mean() - a.mean())
            / np.sqrt((a.var() + b.var()) / (len(a) + len(b) - 2) * (1 / len(a) + 1 / len(b)))
        ),
        "That is Welch's t, with a variance for each group. Regression uses one s² for both.": (
            lambda a, b: (
                (b.mean() - a.mean()) / np.sqrt(a.var(ddof=1) / len(a) + b.var(ddof=1) / len(b))
            )
        ),
        "Measure each residual from its own group's mean, not from the mean of both.": (
            lambda a, b: (
                (b.mean() - a.mean())
                / np.sqrt(np.var(np.append(a, b), ddof=2) * (1 / len(a) + 1 / len(b)))
            )
        ),
        "1/n₀ + 1/n₁ belongs under a square root.": (
            lambda a, b: _compute_pooled_t(a, b, 2, (1 / len(a) + 1 / len(b)) ** 2)
        ),
        "Two means were estimated, so s² divides by n − 2, not n − 1.": (
            lambda a, b: _compute_pooled_t(a, b, 1, 1 / len(a) + 1 / len(b))
        ),
    },
    praise="On the females and the males, it gives the 8.54 of the regression table.",
)
def two_sample_t(y0: Array, y1: Array) -> object:
    n0, n1 = len(y0), len(y1)
    sse = np.sum((y0 - y0.mean()) ** 2) + np.sum((y1 - y1.mean()) ** 2)
    s = np.sqrt(sse / (n0 + n1 - 2))
    return (y1.mean() - y0.mean()) / (s * np.sqrt(1 / n0 + 1 / n1))


@value_exercise(
    given=lambda: (ols("mass ~ species", data=datasets.penguins()),),
    hints=[
        "First write the three species' means in terms of `b0`, `b1` and `b2`.",
        "The new intercept is the Gentoo mean. The others are each species' mean minus that.",
    ],
    mistakes={
        "Those are the three means. After the intercept, give differences from Gentoo.": (
            lambda fit: fit.coef[0] + np.array([fit.coef[2], 0, fit.coef[1]])
        ),
        "Subtract the baseline from each species, not each species from the baseline.": (
            lambda fit: [fit.coef[0] + fit.coef[2], fit.coef[2], fit.coef[2] - fit.coef[1]]
        ),
        "The last number still compares Chinstrap with Adelie.": (
            lambda fit: [fit.coef[0] + fit.coef[2], -fit.coef[2], fit.coef[1]]
        ),
        "The intercept is the baseline's mean, so it changes too.": (
            lambda fit: [fit.coef[0], -fit.coef[2], fit.coef[1] - fit.coef[2]]
        ),
        "That makes Chinstrap the baseline. Gentoo's coefficient is `b2`.": (
            lambda fit: [fit.coef[0] + fit.coef[1], -fit.coef[1], fit.coef[2] - fit.coef[1]]
        ),
    },
    praise="Chinstrap's coefficient went from tiny to huge, and no penguin changed. A coefficient "
    "of a factor is always a comparison with the baseline.",
    parts=("intercept", "Adelie coefficient", "Chinstrap coefficient"),
)
def gentoo_baseline(by_species: Fit) -> object:
    b0, b1, b2 = by_species.coef
    return b0 + b2, -b2, b1 - b2


def _load_survey() -> tuple["DataFrame"]:
    table = datasets.penguins()
    return (table.assign(site=table["island"].map({"Biscoe": 1, "Dream": 2, "Torgersen": 3})),)


@value_exercise(
    given=_load_survey,
    hints=[
        "How many coefficients does this fit have? How many do three sites need?",
        "Tell the formula that `site` holds categories.",
    ],
    mistakes={
        Planted("The formula treats the site's number as a quantity, and fits one slope to it."): (
            lambda survey: ols("mass ~ site", data=survey).predict({"site": 2})
        ),
        "That is the difference from site 1. Give the mean itself.": (
            lambda survey: ols("mass ~ C(site)", data=survey).coef[1]
        ),
        "That is the mean at site 1, the baseline. Add the coefficient of site 2.": (
            lambda survey: survey["mass"][survey["site"] == 1].mean()
        ),
        "That is the mean at site 3. The codes start at 1.": (
            lambda survey: survey["mass"][survey["site"] == 3].mean()
        ),
    },
    praise="The straight line was nearly 280 g too high, and gave no warning.",
)
def mass_at_site_2(survey: "DataFrame") -> object:
    by_site = ll.ols("mass ~ C(site)", data=survey)
    return by_site.predict({"site": 2})


def _simulate_grouped_samples() -> list[tuple[Array, Array, Labels]]:
    rng, cases = np.random.RandomState(16), []
    for sizes in ((5, 9), (12, 4, 7), (6, 15, 8, 10)):
        code = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        x = rng.normal(3 * code, 1 + code)
        cases.append((x, rng.normal((1 + code) * x - 14 * code), np.array(list("pqrs"))[code]))
    return cases


def _centre_within_groups(values: Array, groups: Labels) -> Array:
    means: Array = np.array([values[groups == name].mean() for name in groups])
    return values - means


@function_exercise(
    cases=_simulate_grouped_samples,
    hints=[
        "`x[rows]` holds one group's values. Subtract their own mean from them.",
        "After the loop, `u` is the predictor: find the slope of `y` on `u`.",
    ],
    mistakes={
        "That is the slope of one line for all. Subtract each group's own mean.": (
            lambda x, y, groups: ols(x, y).slope
        ),
        "That is the plain average of the groups' slopes. Fit one line to `u` and `y`.": (
            lambda x, y, groups: np.mean(
                [ols(x[groups == name], y[groups == name]).slope for name in set(groups)]
            )
        ),
        "It is x that must be centred in each group.": (
            lambda x, y, groups: ols(x, _centre_within_groups(y, groups)).slope
        ),
        "`y` is the response. In `ll.ols`, the predictor `u` comes first.": (
            lambda x, y, groups: ols(y, _centre_within_groups(x, groups)).slope
        ),
    },
    praise="On the bills it gives 0.200. Economists call this the fixed-effects estimator.",
)
def within_slope(x: Array, y: Array, groups: Labels) -> object:
    u = np.zeros(len(x))
    for name in np.unique(groups):
        rows = groups == name
        u[rows] = x[rows] - x[rows].mean()
    return ll.ols(u, y).slope


def _fit_interaction_model() -> tuple[Fit]:
    return (ols("mass ~ flipper * species", data=datasets.penguins()),)


@value_exercise(
    given=_fit_interaction_model,
    hints=["For a Gentoo, g = 1 and c = 0. Collect the terms without x, then those with x."],
    mistakes={
        "Those are differences from the Adelie line. Add them to it.": lambda fit: fit.coef[[3, 5]],
        "That is the Adelie line, the baseline.": lambda fit: fit.coef[:2],
        "The slope changes too.": lambda fit: [fit.coef[0] + fit.coef[3], fit.coef[1]],
        "That is the Chinstrap line. Gentoo's terms are `b[3]` and `b[5]`.": (
            lambda fit: fit.coef[:2] + fit.coef[[2, 4]]
        ),
        "The intercept changes too.": (lambda fit: [fit.coef[0], fit.coef[1] + fit.coef[5]]),
    },
    praise="Fit a line to the Gentoos alone, and you get exactly these two numbers.",
    parts=("intercept", "slope"),
)
def gentoo_line(line_each: Fit) -> object:
    b = line_each.coef
    return b[0] + b[3], b[1] + b[5]


@value_exercise(
    given=_fit_interaction_model,
    hints=["Set the gap, β₃ + β₅x, to zero and solve for x."],
    mistakes={
        "Divide by the difference of the slopes, not by the Gentoo slope.": (
            lambda fit: -fit.coef[3] / (fit.coef[1] + fit.coef[5])
        ),
        "That is where the Chinstrap line meets the Adelie line.": lambda fit: (
            -fit.coef[2] / fit.coef[4]
        ),
        "That is where the Gentoo line meets the Chinstrap line.": (
            lambda fit: (fit.coef[2] - fit.coef[3]) / (fit.coef[5] - fit.coef[4])
        ),
        "That is where the Gentoo line reaches a mass of zero. Set the gap between the lines to"
        " zero.": (lambda fit: -(fit.coef[0] + fit.coef[3]) / (fit.coef[1] + fit.coef[5])),
    },
    praise="The shortest Gentoo flipper is 203 mm. So the lines cross outside the Gentoo data, "
    "and wherever there are Gentoos, their line is the higher one.",
)
def lines_cross_at(line_each: Fit) -> object:
    b = line_each.coef
    return -b[3] / b[5]
