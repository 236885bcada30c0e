"""Lesson 05: the Cuyahoga River."""

import numpy as np

import linreg_lesson as ll
from linreg_lesson.datasets.river import load_available_river
from linreg_lesson.exercises import Planted, concept, function_exercise, value_exercise
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import Array

from ..l03_estimating_equations.exercises import make_line_through_centroid
from .applied_exercises import fit_log_log


def _load_log_flow_and_solids() -> tuple[Array, Array]:
    river = load_available_river()
    return np.log(river["discharge_cms"].to_numpy()), river["tds_mgL"].to_numpy(dtype=float)


def make_river_fit_case() -> tuple[Fit]:
    return (ols(*_load_log_flow_and_solids()),)


concept(
    "flow_and_solids",
    "After heavy rain, far more water comes down a river. What do you expect of the dissolved "
    "solids in each litre?",
    {
        "They rise: a flood washes more into the river": "A flood does carry more mud, but mud "
        "is suspended, not dissolved. Rain brings much water and little salt.",
        "They fall steadily, by the same amount for each extra m³/s": "The direction is right. "
        "But a steady fall would soon take the concentration below zero.",
        "They fall fast at first, then more slowly": "Rain dilutes the river, and one more m³/s "
        "matters more to a trickle than to a flood. So a straight line will struggle.",
    },
    answer="c",
)

concept(
    "slope_is_not_cause",
    "A reservoir upstream could double the flow on a dry day. Would the solids then fall by the "
    "amount that our slope gives?",
    {
        "Yes: that is what a slope means": "The slope compares days that happened to have "
        "different flows. Those days differed in other ways too, such as season and rain.",
        "Not necessarily: the record cannot tell us": "Nobody set the flow in this record. "
        "Reservoir water need not act like rain, and the season may move both D and S.",
        "Yes, provided that we collect many more samples": "More samples measure the same "
        "comparison more precisely. They do not turn it into an experiment.",
        "No: a regression shows that there is no causal link": "It shows no such thing. "
        "Dilution is real, but its size cannot be read from the slope alone.",
    },
    answer="b",
)

concept(
    "which_side_to_transform",
    "You need the mean of S at each flow, in mg/L, and the scatter is curved. Which fit aims at "
    "that mean with no correction?",
    {
        "S on log D": "Knowing log D is the same as knowing D, and the response is still S. "
        "Transforming the predictor changes the curve's shape, not what it predicts.",
        "log S on D, then exp of the prediction": "That estimates the mean of log S. Its exp "
        "is below the mean of S.",
        "Either one, since exp undoes log exactly": "It does for a single number, but not for "
        "a mean. Think of 10 and 1,000.",
    },
    answer="a",
)


@value_exercise(
    given=_load_log_flow_and_solids,
    parts=("intercept", "slope"),
    hints=[
        "The slope is the covariance of `x` and `S`, divided by the variance of `x`.",
        "The line passes through the centroid, `(x.mean(), S.mean())`. That gives the intercept.",
    ],
    mistakes={
        "That is the line of S on D. Use `x`, the log of the flow.": lambda x, y: (
            ols(np.exp(x), y).coef
        ),
        "You used logs to base 10. Here log is natural: `np.log`.": lambda x, y: (
            ols(x / np.log(10), y).coef
        ),
        "Your slope is n/(n − 1) times too steep: `np.cov` divides by n − 1, and `np.var` by n.": (
            lambda x, y: make_line_through_centroid(x, y, np.cov(x, y)[0, 1] / x.var())
        ),
        "The slope is right. The intercept needs the mean of log D, not the log of the mean.": (
            lambda x, y: (y.mean() - ols(x, y).slope * np.log(np.exp(x).mean()), ols(x, y).slope)
        ),
        "The slope is right. Check the sign in the intercept's formula.": lambda x, y: (
            y.mean() + ols(x, y).slope * x.mean(),
            ols(x, y).slope,
        ),
    },
    praise="You fitted a curve with the formulas for a line. They never ask where x came from.",
)
def river_coef(x: Array, S: Array) -> object:
    slope = np.mean((x - x.mean()) * (S - S.mean())) / np.var(x)
    return S.mean() - slope * x.mean(), slope


@value_exercise(
    given=make_river_fit_case,
    hints=[
        "`fit` was made by `ll.ols(x, S)`. What is `x`?",
        "`fit.predict` needs a value of that same predictor, so transform the flow first.",
    ],
    mistakes={
        Planted(
            "That is far below zero. The fit took 20 as a value of its predictor, which is not D."
        ): (lambda fit: fit.predict(20)),
        "The fit used natural logs, so use `np.log`, not `np.log10`.": lambda fit: fit.predict(
            np.log10(20)
        ),
        "Only the predictor was transformed. The prediction is in mg/L already: leave it alone.": (
            lambda fit: np.exp(fit.predict(np.log(20)))
        ),
    },
    praise="A fit knows only the numbers that it was given. Whatever you did to the predictor, "
    "do to each new value too.",
)
def solids_at_20(fit: Fit) -> object:
    return fit.predict(np.log(20))


@value_exercise(
    given=lambda: (*_load_log_flow_and_solids(), *make_river_fit_case()),
    hints=[
        "The residuals are `S - (fit.intercept + fit.slope * x)`.",
        "Add up their squares. Two coefficients were fitted, so what do you divide by?",
    ],
    mistakes={
        "You divided by n. That is σ̂², which runs low.": lambda x, y, fit: fit.sse / fit.n,
        "You divided by n − 1, but the line has two coefficients.": lambda x, y, fit: (
            fit.sse / (fit.n - 1)
        ),
        "That is SSE, a sum. A variance is a kind of mean.": lambda x, y, fit: fit.sse,
        "The line was fitted to log D, so its predictions use `x`, not `D`.": lambda x, y, fit: (
            np.sum((y - fit.predict(np.exp(x))) ** 2) / fit.df
        ),
        "That is s. Leave out the square root.": lambda x, y, fit: fit.s2**0.5,
    },
    praise="Its units are (mg/L)². Its square root, s, is in mg/L, like the response.",
)
def river_s2(x: Array, S: Array, fit: Fit) -> object:
    residuals = S - (fit.intercept + fit.slope * x)
    return np.sum(residuals**2) / (len(S) - 2)


@function_exercise(
    cases=lambda: [(-100.0, 2.0), (-40.0, 10.0), (15.0, 0.5), (-80.0, 1.1)],
    hints=["Repeat the two steps above with `factor` in place of 2."],
    mistakes={
        "That is the change when log D rises by `factor`. Here D is multiplied by it.": (
            lambda slope, factor: slope * factor
        ),
        "That is right only for a doubling. Use `factor`.": lambda slope, _: slope * np.log(2),
        "The fit used natural logs, so use `np.log`, not `np.log10`.": lambda slope, factor: (
            slope * np.log10(factor)
        ),
        "That counts the doublings. The slope is per unit of natural log, not per doubling.": (
            lambda slope, factor: slope * np.log2(factor)
        ),
        "That is a fair approximation for a factor near 1, but not for a large one. Use the log.": (
            lambda slope, factor: slope * (factor - 1)
        ),
    },
    praise="Since log 1.01 is nearly 0.01, 1% more flow goes with a change of about slope/100.",
)
def solids_change(slope: float, factor: float) -> object:
    return slope * np.log(factor)


@value_exercise(
    given=make_river_fit_case,
    hints=[
        "Set `fit.intercept + fit.slope * x` to zero, and solve for x.",
        "That x is log D. `np.exp` undoes `np.log`.",
    ],
    mistakes={
        "That is log D. Turn it back into a flow.": lambda fit: -fit.intercept / fit.slope,
        "A sign is wrong: that flow is almost nothing.": lambda fit: np.exp(
            fit.intercept / fit.slope
        ),
        "The log is natural, so undo it with `np.exp`, not a power of 10.": lambda fit: (
            10 ** (-fit.intercept / fit.slope)
        ),
    },
    praise="About four times the largest flow sampled. Beyond it, the model predicts less than "
    "nothing, and no residual could have warned us.",
)
def flow_at_zero_solids(fit: Fit) -> object:
    return np.exp(-fit.intercept / fit.slope)


def _simulate_noisy_rivers() -> list[tuple[Array, Array, float]]:
    rng = np.random.RandomState(5)
    flows = [rng.uniform(2, 50, n) for n in (12, 30, 60)]
    return [(D, 700 * D**-0.3 * rng.lognormal(0, 0.7, len(D)), D.mean()) for D in flows]


def _predict_log_solids(D: Array, S: Array, log_flow: float) -> float:
    fit = fit_log_log(D, S)
    return fit.intercept + fit.slope * log_flow


def _compute_smearing_factor(D: Array, S: Array) -> float:
    return float(np.exp(fit_log_log(D, S).residuals).mean())


@function_exercise(
    cases=_simulate_noisy_rivers,
    hints=[
        "Fit `np.log(S)` on `np.log(D)`, and predict at `np.log(flow)`.",
        "Take `np.exp` of that, and multiply by the mean of `np.exp` of the residuals.",
    ],
    mistakes={
        "That is the uncorrected prediction. If you meant to correct it, take exp of each "
        "residual before the mean: the residuals themselves average to zero.": lambda D, S, flow: (
            np.exp(_predict_log_solids(D, S, np.log(flow)))
        ),
        "That is a prediction of log S. Bring it back to mg/L.": lambda D, S, flow: (
            _predict_log_solids(D, S, np.log(flow))
        ),
        "You added the correction. On the measured scale it multiplies.": lambda D, S, flow: (
            np.exp(_predict_log_solids(D, S, np.log(flow))) + _compute_smearing_factor(D, S)
        ),
        "The line's predictor is log D, so predict at the log of `flow`.": lambda D, S, flow: (
            np.exp(_predict_log_solids(D, S, flow)) * _compute_smearing_factor(D, S)
        ),
    },
    praise="This is Duan's smearing estimate. Hydrologists use it to add up what a river "
    "carries in a year, where a bias on every day would never average out.",
)
def smeared_mean(D: Array, S: Array, flow: float) -> object:
    fit = ll.ols(np.log(D), np.log(S))
    return np.exp(fit.predict(np.log(flow))) * np.mean(np.exp(fit.residuals))
