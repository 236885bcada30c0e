"""Lesson 16: confounders, mediators, colliders, season and noise in a predictor."""

from typing import TYPE_CHECKING

import numpy as np

import linreg_lesson as ll
from linreg_lesson.datasets.river import load_available_river
from linreg_lesson.exercises.registry import Planted, concept, function_exercise, value_exercise
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import Array

if TYPE_CHECKING:
    from pandas import DataFrame

concept(
    "adjust_for_everything",
    "You want the effect of tutoring on exam scores. Your table has a third column, which is "
    "strongly correlated with both. Should it go into the regression?",
    {
        "Yes: adjusting for more can only reduce bias": "A common belief. But for some variables, "
        "adjusting creates a bias where there was none.",
        "Yes, if it improves the fit": "That is a rule for prediction. A variable can improve the "
        "fit greatly and still ruin the estimate of an effect.",
        "It depends on what causes what": "The same correlations can come from three different "
        "causal stories. Only one of them calls for adjusting.",
    },
    answer="c",
)
concept(
    "direction_of_the_bias",
    "At another school, it is the weaker students who are sent to tutoring. You regress score on "
    "tutoring, and leave out earlier ability. The slope will tend to be…",
    {
        "higher than the true effect": "That needs the two links to have the same sign. Ability "
        "raises the score, but here more tutoring goes with less ability.",
        "lower than the true effect": "Ability's coefficient is positive and δ is negative, so "
        "their product is negative. Helpful tutoring could even look harmful.",
        "right, if the school is large enough": "The formula has no n in it. More students give "
        "a more precise estimate of the wrong number.",
    },
    answer="b",
)
concept(
    "adjust_in_an_experiment",
    "Tutoring is assigned by lottery in September. You want its total effect on the exam in June. "
    "Which of these is safe to adjust for?",
    {
        "The score in last year's exam": "It was fixed before the lottery, so tutoring cannot "
        "affect it. It also predicts the June score, so the estimate becomes more precise.",
        "Attendance in the spring": "Tutoring may change attendance. Then it is a mediator, a "
        "collider or both, and the lottery does not protect you.",
        "Anything, since the study is randomised": "The lottery removes the arrows into "
        "tutoring. The arrows out of it are still there.",
    },
    answer="a",
)


def _simulate_confounded_cases() -> list[tuple[float, float, Array, Array]]:
    rng, cases = np.random.RandomState(16), []
    for b1, b2, n in ((0.4, 1.7, 12), (-2.5, 0.6, 20), (1.3, -3.2, 45)):
        z = rng.normal(5, 3, n)
        cases.append((b1, b2, rng.normal(0.4 * z, 1.2), z))
    return cases


@function_exercise(
    cases=_simulate_confounded_cases,
    hints=["δ̂ is the slope of `z` on `x`. In `ll.ols`, the predictor comes first."],
    mistakes={
        "δ̂ is the slope of z on x, even though the arrow runs from z to x.": (
            lambda b1, b2, x, z: b1 + b2 * ols(z, x).slope
        ),
        "That is the bias alone. Add it to the long fit's coefficient.": (
            lambda b1, b2, x, z: b2 * ols(x, z).slope
        ),
        "δ̂ is a slope, not a correlation.": lambda b1, b2, x, z: b1 + b2 * np.corrcoef(x, z)[0, 1],
        "The short slope is the long one plus the bias. You subtracted it.": (
            lambda b1, b2, x, z: b1 - b2 * ols(x, z).slope
        ),
        "δ̂ multiplies `b2`, the coefficient of the omitted variable.": (
            lambda b1, b2, x, z: b2 + b1 * ols(x, z).slope
        ),
        "Multiply `b2` by δ̂, the slope of z on x.": (lambda b1, b2, x, z: b1 + b2),
    },
    praise="You never needed y. The formula also works with guessed values, to ask how strong "
    "an unmeasured confounder would have to be.",
)
def short_slope(b1: float, b2: float, x: Array, z: Array) -> object:
    delta = ll.ols(x, z).slope
    return b1 + b2 * delta


def _simulate_school() -> tuple["DataFrame"]:
    """Return the lesson's `school` table, with the same seed and equations as its cell."""
    import pandas as pd

    noise = np.random.RandomState(1).normal(size=(5, 5000))
    motivation = noise[0]
    tutoring = 0.8 * motivation + noise[1]
    practice = 0.5 * tutoring + noise[2]
    score = 0.3 * tutoring + 0.6 * practice + 0.8 * motivation + noise[3]
    award = 0.8 * tutoring + 0.8 * score + noise[4]
    columns = ["motivation", "tutoring", "practice", "score", "award"]
    return (pd.DataFrame(np.c_[motivation, tutoring, practice, score, award], columns=columns),)


def _estimate_tutoring_coef(school: "DataFrame", *covariates: str) -> object:
    return ols(["tutoring", *covariates], "score", data=school).coef[1]


@value_exercise(
    given=_simulate_school,
    hints=[
        "Draw the diagram from the cell above. Which variables does tutoring affect?",
        "Keep the confounder. Leave out the mediator and the collider.",
    ],
    mistakes={
        Planted("The model adjusts for two things that tutoring itself affects."): (
            lambda school: _estimate_tutoring_coef(school, "motivation", "practice", "award")
        ),
        "That is the direct effect only. Part of the effect works through practice.": (
            lambda school: _estimate_tutoring_coef(school, "motivation", "practice")
        ),
        "The award is caused by both tutoring and the score.": (
            lambda school: _estimate_tutoring_coef(school, "motivation", "award")
        ),
        "Now the confounder is missing too.": _estimate_tutoring_coef,
        "0.6 is the true total effect. Now fix the formula, so that the fit estimates it.": (
            lambda school: 0.6
        ),
        "Practice is a mediator, and motivation is the confounder. Adjust for the confounder.": (
            lambda school: _estimate_tutoring_coef(school, "practice")
        ),
        "The award is a collider, and motivation is the confounder. Adjust for the confounder.": (
            lambda school: _estimate_tutoring_coef(school, "award")
        ),
        "You removed the confounder, and kept the mediator and the collider. Do the reverse.": (
            lambda school: _estimate_tutoring_coef(school, "practice", "award")
        ),
        "That is the coefficient of motivation. `.coef` follows the order of the formula.": (
            lambda school: ols(["tutoring", "motivation"], "score", data=school).coef[2]
        ),
    },
    praise="Close to the truth, 0.3 + 0.5 × 0.6 = 0.6. The model with everything had a higher R², "
    "and the wrong sign.",
)
def tutoring_effect(school: "DataFrame") -> object:
    chosen = ll.ols("score ~ tutoring + motivation", data=school)
    return chosen.coef[1]


def _simulate_applicants() -> list[tuple[Array, Array, float]]:
    rng = np.random.RandomState(17)
    return [
        (rng.normal(50, 10, 90), rng.normal(50, 10, 90), cutoff) for cutoff in (88.0, 97.0, 106.0)
    ]


@function_exercise(
    cases=_simulate_applicants,
    hints=["Make an array of True and False for the rejected, and index both scores with it."],
    mistakes={
        "That is the slope among the admitted.": (
            lambda x, y, cutoff: ols(x[x + y >= cutoff], y[x + y >= cutoff]).slope
        ),
        "That is the slope among all applicants.": lambda x, y, cutoff: ols(x, y).slope,
        "The interview score is the response.": (
            lambda x, y, cutoff: ols(y[x + y < cutoff], x[x + y < cutoff]).slope
        ),
        "That is the correlation among the rejected. Give the slope.": (
            lambda x, y, cutoff: np.corrcoef(x[x + y < cutoff], y[x + y < cutoff])[0, 1]
        ),
    },
    praise="It is negative too: someone rejected despite a good exam must have had a poor "
    "interview. No slope overall, and a negative slope in both groups: Simpson's paradox again.",
)
def rejected_slope(exam: Array, interview: Array, cutoff: float) -> object:
    rejected = exam + interview < cutoff
    return ll.ols(exam[rejected], interview[rejected]).slope


def _fit_seasonal_model() -> tuple[Fit]:
    river = load_available_river()
    angle = 2 * np.pi * river["date"].dt.day_of_year / 365.25
    columns = np.c_[np.log(river["discharge_cms"]), np.sin(angle), np.cos(angle)]
    return (ols(columns, river["tds_mgL"]),)


@value_exercise(
    given=_fit_seasonal_model,
    hints=[
        "The wave rises to +A and falls to −A, where A is the amplitude.",
        "The coefficients of the sine and the cosine are the last two in `seasonal.coef`.",
    ],
    mistakes={
        "That is the amplitude, from the middle to the peak.": lambda fit: np.hypot(*fit.coef[2:]),
        "The sine and the cosine peak on different days, so their sizes do not simply add.": (
            lambda fit: 2 * np.abs(fit.coef[2:]).sum()
        ),
        "One of those is the slope on log flow. The wave's coefficients are the last two.": (
            lambda fit: 2 * np.hypot(*fit.coef[1:3])
        ),
        "The amplitude is the square root of that sum of squares.": (
            lambda fit: 2 * np.sum(fit.coef[2:] ** 2)
        ),
    },
    praise="Compare that with doubling the flow, which goes with a fall of about 80 mg/L.",
)
def seasonal_range(seasonal: Fit) -> object:
    a, b = seasonal.coef[2:]
    return 2 * np.sqrt(a**2 + b**2)


@function_exercise(
    cases=lambda: [(0.7, 2.5, 1.5, 3), (-4.0, 1.2, 3.5, 7), (2.2, 6.0, 5.0, 2)],
    hints=["The mean of k independent errors has variance `sd_error**2 / k`."],
    mistakes={
        "Averaging reduces the error's variance. Use k.": (
            lambda slope, x, w, k: slope * x**2 / (x**2 + w**2)
        ),
        "Divide the error's variance by k, not its SD.": (
            lambda slope, x, w, k: slope * x**2 / (x**2 + (w / k) ** 2)
        ),
        "The formula needs variances, and you were given SDs.": (
            lambda slope, x, w, k: slope * x / (x + w / k)
        ),
        "That is the factor by which the slope shrinks. Multiply it by `slope`.": (
            lambda slope, x, w, k: x**2 / (x**2 + w**2 / k)
        ),
        "The variance of a mean of k errors is divided by k. You multiplied.": (
            lambda slope, x, w, k: slope * x**2 / (x**2 + w**2 * k)
        ),
        "It is the SD that is divided by √k. The variance is divided by k.": (
            lambda slope, x, w, k: slope * x**2 / (x**2 + w**2 / k**0.5)
        ),
        "The factor is upside down. Error in x flattens a slope.": (
            lambda slope, x, w, k: slope * (x**2 + w**2 / k) / x**2
        ),
    },
    praise="Measuring each case more often reduces this bias. Measuring more cases does not.",
)
def attenuated_slope(slope: float, sd_x: float, sd_error: float, k: int) -> float:
    return slope * sd_x**2 / (sd_x**2 + sd_error**2 / k)
