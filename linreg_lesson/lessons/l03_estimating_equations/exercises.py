"""Lesson 03: the estimating equations, their solution, and the variance of the noise."""

import numpy as np

import linreg_lesson as ll
from linreg_lesson.exercises import Planted, concept, function_exercise, value_exercise
from linreg_lesson.scene import Array

from ..l02_least_squares.exercises import make_line_cases, make_paired_samples

concept(
    "residuals_sum_to_zero",
    "A classmate fits a line by least squares, and finds that the residuals add up to zero. "
    "What does that show?",
    {
        "That a straight line suits these data": "Choose “A curve” in the picture above. The "
        "line is plainly wrong, and its residuals still balance.",
        "Nothing about the data": "Least squares makes them add up to zero for any data at all. "
        "It is a check on the arithmetic, not on the model.",
        "That half of the points lie above the line": "Sizes balance, not counts. One point far "
        "above the line can offset nine just below it.",
    },
    answer="b",
)

concept(
    "mean_squared_residual",
    "The noise has variance 4. We draw 5 points, fit a line, and take the mean of the squared "
    "residuals. Over many such samples, what does it average?",
    {
        "More than 4": "The fitted line does miss the true one. But which of the two lines has "
        "the smaller SSE on this sample?",
        "Exactly 4": "That would hold for gaps from the true line. Residuals are gaps from a "
        "line chosen to suit these very points.",
        "Less than 4": "No line has a smaller SSE than the fitted one, not even the true line. "
        "So the residuals understate the noise. The simulation shows by how much.",
    },
    answer="c",
)


def _compute_residual_sums(x: Array, e: Array) -> Array:
    return np.array([e.sum(), x @ e])


@function_exercise(
    cases=make_line_cases,
    parts=("sum Σe", "sum Σxe"),
    hints=["Start with `e = y - (b0 + b1 * x)`.", "`x * e` multiplies them point by point."],
    mistakes={
        "Both signs are wrong. A residual is observed minus fitted.": lambda b0, b1, x, y: (
            _compute_residual_sums(x, b0 + b1 * x - y)
        ),
        "Those are means. They vanish at the same line, but give the sums.": lambda b0, b1, x, y: (
            _compute_residual_sums(x, y - b0 - b1 * x) / len(x)
        ),
        "Multiply each residual by its own x, and only then add.": lambda b0, b1, x, y: (
            np.sum(y - b0 - b1 * x) * np.array([1, x.sum()])
        ),
        "Subtract the whole fitted value: put parentheses around it.": lambda b0, b1, x, y: (
            _compute_residual_sums(x, y - b0 + b1 * x)
        ),
    },
    praise="Times −2, these are the two slopes of the bowl. Positive sums say: raise b₀, raise b₁.",
)
def balance_sums(b0: float, b1: float, x: Array, y: Array) -> tuple[np.floating, np.floating]:
    e = y - (b0 + b1 * x)
    return np.sum(e), np.sum(x * e)


@function_exercise(
    cases=make_line_cases,
    hints=[
        "Multiply out x(y − b₀ − b₁x), and average each of the three terms.",
        "In the last term, which comes first: the squaring or the averaging?",
    ],
    mistakes={
        Planted(
            "This is not zero even at the least-squares line. Compare each term with step 7."
        ): (lambda b0, b1, x, y: np.mean(x * y) - b0 * x.mean() - b1 * x.mean() ** 2),
        "The first term was right: the mean of xy is not x̄ times ȳ.": lambda b0, b1, x, y: (
            x.mean() * y.mean() - b0 * x.mean() - b1 * np.mean(x**2)
        ),
        "The other terms are means, so the last cannot be a sum.": lambda b0, b1, x, y: (
            np.mean(x * y) - b0 * x.mean() - b1 * np.sum(x**2)
        ),
    },
    praise="The mean of x² exceeds the square of the mean by Var(x). Confuse them, and the "
    "slope's denominator becomes zero.",
)
def second_equation(b0: float, b1: float, x: Array, y: Array) -> object:
    return np.mean(x * y) - b0 * np.mean(x) - b1 * np.mean(x**2)


def make_line_through_centroid(x: Array, y: Array, slope: float) -> tuple[float, float]:
    return y.mean() - slope * x.mean(), slope


def _compute_mixed_ddof_slope(x: Array, y: Array) -> float:
    return float(np.cov(x, y)[0, 1] / np.var(x))


_MIXED_DDOF_MESSAGE = (
    "Your slope is n/(n − 1) times too large. Do `np.cov` and `np.var` divide alike?"
)


@function_exercise(
    cases=make_paired_samples,
    parts=("intercept", "slope"),
    hints=[
        "The covariance is the mean of `(x - x.mean()) * (y - y.mean())`.",
        "Divide it by `np.var(x)` for the slope. Then send the line through the centroid.",
    ],
    mistakes={
        Planted("As it stands, the line is flat. Give it a slope."): lambda x, y: (y.mean(), 0),
        _MIXED_DDOF_MESSAGE: lambda x, y: make_line_through_centroid(
            x, y, _compute_mixed_ddof_slope(x, y)
        ),
        "The slope is right. But ȳ is the line's height at x̄, not at zero.": lambda x, y: (
            y.mean(),
            ll.ols(x, y).slope,
        ),
        "The slope is right. Check the sign in your intercept.": lambda x, y: (
            y.mean() + ll.ols(x, y).slope * x.mean(),
            ll.ols(x, y).slope,
        ),
        "Divide by the variance of x, not of y.": lambda x, y: make_line_through_centroid(
            x, y, ll.ols(y, x).slope
        ),
        "Divide by the variance of x, not by its SD.": lambda x, y: make_line_through_centroid(
            x, y, ll.ols(x, y).slope * x.std()
        ),
    },
    praise="That is ordinary least squares, complete. Run the next cell to put it to work.",
)
def least_squares_line(x: Array, y: Array) -> tuple[float, float]:
    slope = np.mean((x - x.mean()) * (y - y.mean())) / np.var(x)
    intercept = y.mean() - slope * x.mean()
    return intercept, slope


@function_exercise(
    cases=make_paired_samples,
    hints=[
        "Compare `np.cov(x, x)[0, 1]` with `np.var(x)`. Should they differ?",
        "Both take an argument `ddof`, and divide by n − ddof. Give them the same one.",
    ],
    mistakes={
        Planted(_MIXED_DDOF_MESSAGE): _compute_mixed_ddof_slope,
        "Now it is too small. You changed both divisors, so they still differ.": lambda x, y: (
            np.cov(x, y, ddof=0)[0, 1] / np.var(x, ddof=1)
        ),
        "`np.cov` returns a 2 × 2 table. Entry [0, 1] is the covariance.": lambda x, y: (
            np.cov(x, y) / np.var(x, ddof=1)
        ),
    },
    praise="Either divisor will do, since it cancels. In R and Julia, cov and var both divide by "
    "n − 1, so the formula goes wrong only when it is copied into NumPy.",
)
def numpy_slope(x: Array, y: Array) -> object:
    return np.cov(x, y, ddof=0)[0, 1] / np.var(x)


@value_exercise(
    hints=[
        "Change one unit at a time. What is the slope in dollars per square foot?",
        "A square metre is more floor than a square foot. Should it add more, or less?",
    ],
    mistakes={
        "A square metre is larger than a square foot, so it should add more.": lambda: 110 / 10.76,
        "That is still in thousands of dollars.": lambda: 0.11 * 10.76,
        "That is dollars per square foot. Convert the area too.": lambda: 110,
        "10.76 already converts areas. Do not square it.": lambda: 110 * 10.76**2,
    },
    praise="The same line, and a number some 10,000 times larger. A slope is not large or "
    "small until you know its units.",
    tolerance=5e-3,  # accepts 1180
)
def slope_in_new_units() -> float:
    return 0.11 * 1000 * 10.76


@function_exercise(
    cases=make_paired_samples,
    hints=["`ll.ols(x, y).residuals` gives the residuals.", "How many numbers did the fit choose?"],
    mistakes={
        "Dividing by n gives σ̂², which runs low.": lambda x, y: ll.ols(x, y).sse / len(x),
        "n − 1 allows for one fitted number. A line has two.": lambda x, y: (
            ll.ols(x, y).sse / (len(x) - 1)
        ),
        "That is s. The question asks for s².": lambda x, y: ll.ols(x, y).s2 ** 0.5,
        "That is the SSE. It still needs dividing.": lambda x, y: ll.ols(x, y).sse,
        "Put parentheses around n − 2.": lambda x, y: ll.ols(x, y).sse / len(x) - 2,
    },
    praise="Every fit carries it as `fit.s2`. Its square root, s, estimates the SD of the noise.",
)
def unbiased_noise_variance(x: Array, y: Array) -> object:
    e = ll.ols(x, y).residuals
    return np.sum(e**2) / (len(e) - 2)


@function_exercise(
    cases=lambda: [(x, ll.ols(x, y).residuals[:-2]) for x, y in make_paired_samples()],
    parts=("first residual", "second residual"),
    hints=[
        "Call them u and v. Σe = 0 says that u + v = −sum(known). What does Σxe = 0 say?",
        "Two linear equations in u and v: `np.linalg.solve` takes the matrix and the right side.",
    ],
    mistakes={
        "Equal shares satisfy Σe = 0, but not Σxe = 0.": lambda x, known: [-known.sum() / 2] * 2,
        "They must cancel the known sums, not repeat them. Check your signs.": lambda x, known: (
            np.linalg.solve([[1, 1], x[-2:]], _compute_residual_sums(x[:-2], known))
        ),
        "Your matrix is transposed. Each row should be one equation.": lambda x, known: (
            np.linalg.solve(np.transpose([[1, 1], x[-2:]]), -_compute_residual_sums(x[:-2], known))
        ),
    },
    praise="You never saw y. The last two residuals tell you nothing new: only n − 2 are free.",
)
def last_two_residuals(x: Array, known: Array) -> Array:
    # One row for Σe = 0, and one for Σxe = 0.
    left = np.array([[1, 1], [x[-2], x[-1]]])
    right = [-np.sum(known), -np.sum(x[:-2] * known)]
    return np.linalg.solve(left, right)
