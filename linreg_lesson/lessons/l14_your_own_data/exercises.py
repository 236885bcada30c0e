"""Lesson 14: testing a fit's weak points, and putting it into words."""

import numpy as np

import linreg_lesson as ll
from linreg_lesson.exercises import concept, function_exercise, value_exercise
from linreg_lesson.paths import DATA
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import Array

concept(
    "elephants_and_r_squared",
    "On the raw scales R² is 0.87, but 60 of the 62 mammals are crowded into one corner. "
    "What decides the slope?",
    {
        "All 62 species, about equally": "Each point's pull grows with its distance from the mean "
        "of x. Remove a point from the crowd, then the marked one, and compare.",
        "The crowd of 60, because it outnumbers the rest": "The crowd fixes one end of the "
        "line. It is too bunched up to say much about the tilt.",
        "Mostly the two elephants": "They hold nearly all the spread in x, so they hold the line. "
        "A high R² gave no warning of that.",
    },
    answer="c",
)

concept(
    "what_to_do_with_humans",
    "Humans lie far above the line, and the figures are not a mistake. What should you do?",
    {
        "Keep the row, and report the slope with and without it": "A real value is "
        "evidence. Showing both fits lets the reader see that the conclusion does not rest on it.",
        "Remove the row, since it has the largest residual": "Some row always has the largest "
        "residual. Removing rows for fitting badly makes the fit look more certain than it is.",
        "Move the point down onto the line, so that the sample size stays the same": "That invents "
        "a measurement. Dragging is for asking what if, never for changing the data.",
    },
    answer="a",
)


def _load_mammal_logs() -> tuple[Array, Array]:
    mammals = ll.read_table(DATA / "mammals.csv", quiet=True)
    return np.log(mammals["body (kg)"].to_numpy()), np.log(mammals["brain (g)"].to_numpy())


def _fit_mammals() -> tuple[Fit]:
    return (ll.ols(*_load_mammal_logs()),)


def _make_well_data() -> tuple[Array, Array]:
    return np.array([10.0, 20, 30, 40, 50]), np.array([2.1, 1.6, 1.2, 0.7])


def _compute_substituted_slope(depth: Array, detected: Array, substitute: float) -> float:
    return ols(depth, [*detected, substitute]).slope


@value_exercise(
    given=_make_well_data,
    parts=("slope with 0", "slope with the limit"),
    hints=[
        "`[*detected, 0]` is the four detected values followed by a 0.",
        "Fit twice with `ll.ols(depth, ...)`, and take each `.slope`.",
    ],
    mistakes={
        "Right slopes, wrong order. Put the one for 0 first.": lambda depth, detected: (
            _compute_substituted_slope(depth, detected, 0.5),
            _compute_substituted_slope(depth, detected, 0),
        ),
        "One fit uses half the limit. Use the two extremes, 0 and 0.5.": lambda depth, detected: (
            _compute_substituted_slope(depth, detected, 0),
            _compute_substituted_slope(depth, detected, 0.25),
        ),
        "Those are the intercepts.": lambda depth, detected: [
            ols(depth, [*detected, last]).intercept for last in (0, 0.5)
        ],
    },
    praise="The slope is linear in y, so the true value's slope lies between these two. Nitrate "
    "falls with depth either way.",
)
def non_detect_slopes(depth: Array, detected: Array) -> tuple[float, float]:
    lowest = ll.ols(depth, [*detected, 0])
    highest = ll.ols(depth, [*detected, 0.5])
    return lowest.slope, highest.slope


def _make_outlier_samples() -> list[tuple[Array, Array]]:
    """Return samples whose largest residual, leverage and influence are in different rows."""
    rng = np.random.RandomState(14)
    samples = []
    for n in (20, 30):
        x = np.append(rng.uniform(0, 10, n), [5, 17, -9])
        y = 1 + x + np.append(rng.normal(0, 0.3, n), [7, -5, 0.7])
        order = rng.permutation(n + 3)
        samples.append((x[order], y[order]))
    return samples


def _compute_slope_without_row(x: Array, y: Array, row: int | np.integer) -> float:
    return ols(np.delete(x, row), np.delete(y, row)).slope


@function_exercise(
    cases=_make_outlier_samples,
    hints=[
        "`ll.ols(x, y).cooks_distance.argmax()` is the position of the row.",
        "`np.delete(x, row)` is x without that row. Do the same to y, and fit again.",
    ],
    mistakes={
        "That is the slope with every row still in.": lambda x, y: ll.ols(x, y).slope,
        "You removed the largest residual. Influence also needs leverage.": lambda x, y: (
            _compute_slope_without_row(x, y, abs(ll.ols(x, y).residuals).argmax())
        ),
        "You removed the row with most leverage, but it lies close to the line.": lambda x, y: (
            _compute_slope_without_row(x, y, ll.ols(x, y).leverage.argmax())
        ),
    },
    praise="Try it on the mammals' logs: the slope hardly moves, which is worth a sentence in a "
    "report.",
)
def slope_without_most_influential(x: Array, y: Array) -> float:
    row = ll.ols(x, y).cooks_distance.argmax()
    return ll.ols(np.delete(x, row), np.delete(y, row)).slope


@value_exercise(
    given=_fit_mammals,
    hints=[
        "Doubling x adds log 2 to log x. How much does that add to log y?",
        "Adding d to log y multiplies y by `np.exp(d)`.",
    ],
    mistakes={
        "That is the change in log brain weight. Undo the log.": lambda fit: fit.slope * np.log(2),
        "On log scales the slope is a power, not a multiplier.": lambda fit: 2 * fit.slope,
        "That is for a body e = 2.718 times as heavy, not twice.": lambda fit: np.exp(fit.slope),
    },
    praise="Less than 2: larger mammals have larger brains, but smaller ones for their size.",
    tolerance=0.005,
)
def brain_factor(fit: Fit) -> float:
    return float(2**fit.slope)


@value_exercise(
    given=_fit_mammals,
    parts=("lower end", "upper end"),
    hints=[
        "`fit.conf_int()` has a row for the intercept and then a row for the slope.",
        "Do to each end of the slope's interval what you did to the slope.",
    ],
    mistakes={
        "That is the interval for the slope. Turn each end into a factor.": lambda fit: (
            fit.conf_int()[1]
        ),
        "You used the intercept's row.": lambda fit: 2 ** fit.conf_int()[0],
        "That goes one standard error each way, which covers about 68%.": lambda fit: (
            2 ** (fit.slope + np.array([-1, 1]) * fit.stderr[1])
        ),
        "1.96 is the normal cut-off. `fit.conf_int()` uses t, which allows for s.": lambda fit: (
            2 ** (fit.slope + np.array([-1.96, 1.96]) * fit.stderr[1])
        ),
    },
    praise="An increasing function keeps the ends in order, so the coverage is still 95%.",
)
def brain_factor_interval(fit: Fit) -> Array:
    low, high = fit.conf_int()[1]
    return np.array([2**low, 2**high])


@value_exercise(
    given=_fit_mammals,
    parts=("lower end", "upper end"),
    hints=[
        "The fit knows only logs: give it `np.log(20)`.",
        "One new species needs `fit.prediction_interval`. Undo the log with `np.exp`.",
    ],
    mistakes={
        "Those are logs. Turn them back into grams.": lambda fit: fit.prediction_interval(
            np.log(20)
        ),
        "That locates the line. One new species also has noise of its own.": lambda fit: np.exp(
            fit.mean_interval(np.log(20))
        ),
        "The fit takes log body weight, and you gave it 20.": lambda fit: np.exp(
            fit.prediction_interval(20)
        ),
    },
    praise="The top is over 16 times the bottom. An R² of 0.92 can still leave one prediction "
    "very uncertain.",
)
def new_mammal_brain(fit: Fit) -> Array:
    return np.exp(fit.prediction_interval(np.log(20)))
