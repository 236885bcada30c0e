"""Lesson 08: densities, log-likelihoods and their maxima."""

from functools import partial

import numpy as np

import linreg_lesson as ll
from linreg_lesson.exercises import Planted, concept, function_exercise, value_exercise
from linreg_lesson.regression import Fit
from linreg_lesson.scene import Array

from ..l05_cuyahoga.exercises import make_river_fit_case

concept(
    "narrower_bells",
    "Keep the line still, and shrink σ from huge to tiny. What does the likelihood do?",
    {
        "It keeps rising, because the bells get taller": "Only their centres get taller. A point "
        "off the line ends up far out in a tail, where the density is almost 0.",
        "It rises to a peak, then collapses": "Wide bells are low everywhere, and narrow bells "
        "miss the points. The best σ is in between, at about the size of the residuals.",
        "It stays the same, because each bell has area 1": "The area stays at 1, but the "
        "likelihood uses the height at each point, and that changes.",
    },
    answer="b",
)
concept(
    "what_likelihood_says",
    "With the same σ, line A has 20 times the likelihood of line B. What does that mean?",
    {
        "A is 20 times as probable as B to be the line behind the data": "That reverses the "
        "statement. The likelihood is about the data, given a line. A probability for the line "
        "also needs a view of how plausible each line was beforehand.",
        "A has one twentieth of B's SSE": "SSE sits in an exponent. The ratio of likelihoods "
        "depends on the difference between the two SSEs, not on their ratio.",
        "A describes the data well": "It beats B. Both could be poor, and only the plots of "
        "lesson 07 would tell you.",
        "A makes data like ours 20 times as probable as B does": "A likelihood compares "
        "candidates by how well each would have predicted what we saw.",
    },
    answer="d",
)


_PRECEDENCE_MESSAGE = "Python reads `a / 2 * b` as (a / 2) × b. Put all of 2σ² in parentheses."


def _compute_density(residual: float, sigma: float) -> float:
    return float(np.exp(-(residual**2) / (2 * sigma**2)) / (sigma * np.sqrt(2 * np.pi)))


@value_exercise(
    hints=["The residual is 13 − 10. You need `np.exp`, `np.sqrt` and `np.pi`."],
    mistakes={
        "That is the exponential alone. The factor in front makes the bell's area 1.": lambda: (
            np.exp(-9 / 8)
        ),
        "The factor in front has σ in it too: a wider bell is a lower one.": lambda: (
            _compute_density(1.5, 1)
        ),
        "Here 2 is the SD, σ. You used it as the variance, σ².": lambda: _compute_density(
            3, 2**0.5
        ),
        "The exponent divides by 2σ², and σ² is 4.": lambda: (
            _compute_density(0, 2) * np.exp(-9 / 4)
        ),
        _PRECEDENCE_MESSAGE: lambda: _compute_density(0, 2) * np.exp(-9 / 2 * 4),
        "That is the bell's peak. The point is not on the line.": lambda: _compute_density(0, 2),
    },
    praise="So the chance that y lands between 12.95 and 13.05 is about this times 0.1, the "
    "window's width.",
    tolerance=5e-3,
)
def density_at_a_point() -> object:
    e, sigma = 13 - 10, 2
    return np.exp(-(e**2) / (2 * sigma**2)) / (sigma * np.sqrt(2 * np.pi))


def _make_samples() -> list[tuple[Array, Array]]:
    rng = np.random.RandomState(8)
    xs = [rng.uniform(0, 10, n) for n in (7, 12, 25)]
    return [(x, 1 + 0.8 * x + rng.laplace(0, 1.5, x.size)) for x in xs]


def _make_parameter_cases() -> list[tuple[object, ...]]:
    guesses = (0.5, 1.0, 1.7), (2.0, 0.6, 3.0), (1.0, 0.9, 0.8)
    return [(*sample, *guess) for sample, guess in zip(_make_samples(), guesses, strict=True)]


def _compute_miscounted_loglik(
    x: Array, y: Array, b0: float, b1: float, sigma: float, **counts: int
) -> float:
    """Return the normal log-likelihood, with `counts` in place of n for `constants` or `scales`."""
    constants = counts.get("constants", len(y)) * np.log(2 * np.pi) / 2
    scales = counts.get("scales", len(y)) * np.log(sigma)
    return float(-constants - scales - np.sum(((y - b0 - b1 * x) / sigma) ** 2) / 2)


@function_exercise(
    cases=_make_parameter_cases,
    hints=[
        "Start with `sse = np.sum((y - b0 - b1 * x) ** 2)` and `n = len(y)`.",
        "There are three terms, and each has a minus sign in front.",
    ],
    mistakes={
        "The term in 2π is missing. It does not move the peak, but it is part of the value.": (
            partial(_compute_miscounted_loglik, constants=0)
        ),
        "The term in log σ is missing. Without it, wider bells would always win.": partial(
            _compute_miscounted_loglik, scales=0
        ),
        "Every point brings its own log σ and its own log 2π. You counted them once.": partial(
            _compute_miscounted_loglik, constants=1, scales=1
        ),
        "The sign is reversed. A larger SSE should lower the log-likelihood.": lambda *case: (
            -_compute_miscounted_loglik(*case)
        ),
        "That is the likelihood itself. Return its log.": lambda *case: np.exp(
            _compute_miscounted_loglik(*case)
        ),
        _PRECEDENCE_MESSAGE: lambda x, y, b0, b1, sigma: _compute_miscounted_loglik(
            x, y * sigma**2, b0 * sigma**2, b1 * sigma**2, sigma
        ),
    },
    praise="The data enter only through SSE. That one fact drives the next two derivations.",
)
def normal_loglik(x: Array, y: Array, b0: float, b1: float, sigma: float) -> float:
    n, sse = len(y), np.sum((y - b0 - b1 * x) ** 2)
    return float(-n / 2 * np.log(2 * np.pi) - n * np.log(sigma) - sse / (2 * sigma**2))


@function_exercise(
    cases=_make_samples,
    hints=["There are two errors. What does step 3 divide by? And is its result σ̂ or σ̂²?"],
    mistakes={
        Planted("That is s², the unbiased variance of lesson 03. It differs from σ̂ in two ways."): (
            lambda x, y: ll.ols(x, y).s2
        ),
        "The divisor is right now, but this is a variance. The question asks for an SD.": (
            lambda x, y: ll.ols(x, y).sigma2_mle
        ),
        "That is s. The likelihood makes no allowance for the two fitted coefficients.": (
            lambda x, y: np.sqrt(ll.ols(x, y).s2)
        ),
    },
    praise="It is the root mean square of the residuals: the bells are as wide as the misses.",
)
def most_likely_sigma(x: Array, y: Array) -> object:
    e = ll.ols(x, y).residuals
    return np.sqrt(np.sum(e**2) / len(y))


@value_exercise(
    given=make_river_fit_case,
    hints=[
        "At the peak σ² = SSE/n, so the last term, SSE/(2σ²), becomes a number that has no SSE.",
        "n log σ is the same as (n/2) log σ².",
    ],
    mistakes={
        "The last term does not vanish at the peak. Put σ² = SSE/n into it.": lambda fit: (
            fit.loglik + fit.n / 2
        ),
        "You used s². The peak is at SSE/n.": lambda fit: normal_loglik(
            fit.x, fit.y, fit.intercept, fit.slope, fit.s2**0.5
        ),
        "You took n times the log of the variance. The formula has the log of σ.": lambda fit: (
            fit.loglik - fit.n / 2 * np.log(fit.sigma2_mle)
        ),
    },
    tolerance=2e-5,
    praise="This is `fit.loglik`, the log-likelihood that regression software reports.",
)
def river_peak_loglik(fit: Fit) -> object:
    return -fit.n / 2 * (np.log(2 * np.pi) + np.log(fit.sse / fit.n) + 1)


@function_exercise(
    cases=_make_parameter_cases,
    hints=["Each point contributes −log(2a) − |e|/a. Use `np.abs`, and add up."],
    mistakes={
        "The residuals need their absolute values, or those above and below will cancel.": (
            lambda x, y, b0, b1, a: -len(y) * np.log(2 * a) - np.sum(y - b0 - b1 * x) / a
        ),
        "Squares belong to the normal bell. This density has none.": lambda x, y, b0, b1, a: (
            -len(y) * np.log(2 * a) - np.sum((y - b0 - b1 * x) ** 2) / a
        ),
        "Every point brings its own log(2a). You counted it once.": lambda x, y, b0, b1, a: (
            -np.log(2 * a) - np.sum(abs(y - b0 - b1 * x)) / a
        ),
    },
    praise="Set its derivative in a to zero, and the best a is the mean of |e|.",
)
def laplace_loglik(x: Array, y: Array, b0: float, b1: float, a: float) -> float:
    return float(-len(y) * np.log(2 * a) - np.sum(np.abs(y - b0 - b1 * x)) / a)


def _find_best_pair_line(x: Array, y: Array, power: int, max_lag: int) -> tuple[float, float]:
    """Minimize Σ|e|^`power` over the lines through two points at most `max_lag` rows apart."""
    pairs = [[i, j] for i in range(len(x)) for j in range(max(0, i - max_lag), i)]
    lines = [np.polyfit(x[pair], y[pair], 1) for pair in pairs]
    slope, intercept = min(lines, key=lambda line: np.sum(abs(y - np.polyval(line, x)) ** power))
    return intercept, slope


@function_exercise(
    cases=_make_samples,
    parts=("intercept", "slope"),
    hints=[
        "Loop over `i in range(len(x))` and `j in range(i)`. Skip a pair with equal x.",
        "The line through points i and j has slope `(y[j] - y[i]) / (x[j] - x[i])`.",
        "Collect `(loss, b0, b1)` for each pair. `min` of that list picks the smallest loss.",
    ],
    mistakes={
        "That is the least-squares line. It need not pass through any point.": lambda x, y: (
            ll.ols(x, y).coef
        ),
        "You scored each line by its squared residuals. Use their absolute values.": lambda x, y: (
            _find_best_pair_line(x, y, 2, len(x))
        ),
        "You tried only neighbouring rows. Try every pair.": lambda x, y: _find_best_pair_line(
            x, y, 1, 1
        ),
    },
    praise="This is median regression. Real software solves it as a linear program.",
)
def laplace_line(x: Array, y: Array) -> tuple[float, float]:
    tried = []
    for i in range(len(x)):
        for j in range(i):
            if x[i] != x[j]:
                b1 = (y[j] - y[i]) / (x[j] - x[i])
                b0 = y[i] - b1 * x[i]
                tried.append((np.sum(np.abs(y - b0 - b1 * x)), b0, b1))
    return min(tried)[1:]
