"""Lesson 04: Galton's heights."""

import numpy as np

import linreg_lesson as ll
from linreg_lesson.exercises import Planted, concept, function_exercise, value_exercise
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import Array


def load_heights() -> tuple[Array, Array]:
    table = ll.datasets.galton()
    return table["father"].to_numpy(), table["son"].to_numpy()


concept(
    "sons_of_tall_fathers",
    "In Galton's families, fathers and sons both average about 69 inches. Take the fathers "
    "who are about 73 inches tall. How tall are their sons, on average?",
    {
        "About 75 inches: each generation builds on the last": "That would make the tall "
        "families ever taller and the short ones ever shorter. Look at the strip below.",
        "About 73 inches: like father, like son": "Most people say so. It would be true if a "
        "father's height settled his son's, but it is only one influence among many.",
        "About 71 inches: tall, but less so": "The sons keep about half of their fathers' four "
        "extra inches. This lesson explains why.",
        "About 69 inches: no different from other sons": "That would mean that a father's height "
        "tells us nothing. It does tell us something.",
    },
    answer="c",
)

concept(
    "fathers_of_tall_sons",
    "Tall fathers have sons who are shorter than they are, on average. Now start from the sons "
    "who are about 73 inches tall. Their fathers are, on average…",
    {
        "shorter than these sons": "The fathers of tall sons are also nearer the mean. "
        "Whichever group you choose for being extreme, the other is less so.",
        "about as tall as these sons": "That would need a perfect correlation. Some of these "
        "sons are tall for reasons that their fathers do not share.",
        "taller than these sons": "It seems to follow, but this is a different group of pairs. "
        "Very tall fathers are rare, so most tall sons come from the many ordinary fathers.",
    },
    answer="a",
)

concept(
    "coaching_the_weakest",
    "A school coaches the students who came in the bottom tenth of a test. On a second test, of "
    "the same difficulty, their mean rises by 6 points. What does that show?",
    {
        "The coaching is worth about 6 points": "Some of them came last because they had a bad "
        "day. They would have risen with no coaching at all.",
        "Little, until we know how they would have done anyway": "A group chosen for low scores "
        "is expected to rise. Coach a random half of it, and compare the two halves.",
        "The coaching did nothing: the whole rise is regression to the mean": "That goes too "
        "far. The coaching may have helped or harmed. This comparison cannot tell.",
    },
    answer="b",
)


@value_exercise(
    given=lambda: (ols(*load_heights()),),
    hints=[
        "The line was fitted in inches, and a foot is 12 inches.",
        "Add `fit.slope` times the father's height to `fit.intercept`.",
    ],
    mistakes={
        "That is the slope times the father's height. Add the intercept.": lambda fit: (
            fit.slope * 72
        ),
        "The line was fitted in inches. Convert six feet first.": lambda fit: fit.predict(6),
        "That is the father's own height. Put it into the line.": lambda fit: 72,
        "That follows the SD line, which allows for no regression to the mean.": (
            lambda fit: fit.y.mean() + (72 - fit.x.mean()) * fit.y.std() / fit.x.std()
        ),
        "That gives the son all of his father's extra height. On average he keeps only part.": (
            lambda fit: fit.y.mean() + 72 - fit.x.mean()
        ),
        "That is the mean of all sons. The father's height tells you something.": (
            lambda fit: fit.y.mean()
        ),
        "r is the slope in SDs. In inches, the slope is `fit.slope`.": (
            lambda fit: fit.y.mean() + fit.r2**0.5 * (72 - fit.x.mean())
        ),
        "That is the predicted father of a six-foot son. Here the father is known.": (
            lambda fit: ols(fit.y, fit.x).predict(72)
        ),
    },
    praise="Taller than the average son, and shorter than his father. `fit.predict(72)` does "
    "the same calculation.",
)
def son_of_six_footer(fit: Fit) -> object:
    return fit.intercept + fit.slope * 72


@value_exercise(
    given=load_heights,
    parts=("intercept", "slope"),
    hints=[
        "The new predictor is `father - father.mean()`. Leave `son` as it is.",
        "Give both to `ll.ols`, and take `.coef` of the result.",
    ],
    mistakes={
        "Those are the old coefficients. Subtract the mean from `father` before you fit.": (
            lambda x, y: ols(x, y).coef
        ),
        "You centred the sons too, so the intercept is zero. Centre only the predictor.": (
            lambda x, y: (0, ols(x, y).slope)
        ),
        "You centred the sons. It is the predictor that needs centring.": lambda x, y: (
            ols(x, y - y.mean()).coef
        ),
        "You also divided by the SD, which changes the slope's units. Only subtract the mean.": (
            lambda x, y: ols((x - x.mean()) / x.std(), y).coef
        ),
        "That predicts the fathers. `ll.ols` takes the predictor first, then the response.": (
            lambda x, y: ols(y, x - x.mean()).coef
        ),
        "Subtract the fathers' own mean, not the sons'.": lambda father, son: (
            ll.ols(father - son.mean(), son).coef
        ),
    },
    praise="The slope has not moved, and the intercept is now the sons' mean height: the "
    "prediction for a father of average height.",
)
def centred_father_coef(father: Array, son: Array) -> object:
    return ll.ols(father - father.mean(), son).coef


def _make_unequal_sd_samples() -> list[tuple[Array, Array]]:
    rng = np.random.RandomState(4)
    xs = [rng.normal(10, 2, n) for n in (6, 15, 40)]
    return [
        (x, slope * x + rng.normal(0, 5, len(x))) for x, slope in zip(xs, (3, -2, 1), strict=True)
    ]


def _compute_correlation(x: Array, y: Array) -> float:
    return float(np.corrcoef(x, y)[0, 1])


@function_exercise(
    cases=_make_unequal_sd_samples,
    hints=[
        "`x.std()` is the SD of x.",
        "A slope is in units of y per unit of x. That tells you which SD goes on top.",
    ],
    mistakes={
        "That is r itself, the slope in SDs. Put the units back.": _compute_correlation,
        "The SDs are upside down. That is the slope of x on y.": lambda x, y: ols(y, x).slope,
        "You used the variances. The formula has their square roots.": lambda x, y: (
            _compute_correlation(x, y) * y.var() / x.var()
        ),
        "That is the slope of the SD line. The fitted line is flatter.": lambda x, y: (
            y.std() / x.std()
        ),
    },
    praise="Five numbers fix the whole line: two means, two SDs and r.",
)
def slope_from_correlation(x: Array, y: Array) -> object:
    r = np.corrcoef(x, y)[0, 1]
    return r * y.std() / x.std()


@value_exercise(
    given=load_heights,
    hints=[
        "`fit` makes the errors in the sons' heights small. Whose height are we predicting now?",
        "Make a new fit with `ll.ols`. The predictor comes first.",
    ],
    mistakes={
        Planted(
            "That makes the father almost seven feet tall, far more extreme than his son. "
            "Whose heights was that line fitted to predict?"
        ): lambda x, y: (75 - ols(x, y).intercept) / ols(x, y).slope,
        "That is the predicted son of a 75-inch father. Swap the roles of the two.": lambda x, y: (
            ols(x, y).predict(75)
        ),
        "That follows the SD line, which allows for no regression to the mean.": lambda x, y: (
            x.mean() + (75 - y.mean()) * x.std() / y.std()
        ),
        "That is the son's own height. Fathers of tall sons are nearer the mean.": (
            lambda x, y: 75
        ),
        "That gives the father all of his son's extra height. Regression to the mean works in "
        "both directions.": (lambda x, y: x.mean() + 75 - y.mean()),
    },
    praise="There are two lines, one for each question. The product of their slopes is r², "
    "not 1, so neither is the other's inverse.",
)
def father_of_tall_son(father: Array, son: Array) -> object:
    reverse = ll.ols(son, father)
    return reverse.predict(75)


@function_exercise(
    cases=lambda: [(40.0, 60.0, 0.7), (90.0, 55.0, 0.4), (12.0, 10.0, 0.9)],
    hints=[
        "The SDs are equal, so the slope is just `r`.",
        "Find how far `mark` is from `mean`, keep the fraction `r` of that, and add `mean` back.",
    ],
    mistakes={
        "That shrinks the score towards zero. It should shrink towards the mean.": (
            lambda mark, mean, r: r * mark
        ),
        "That is the expected distance from the mean. Add the mean back.": lambda mark, mean, r: (
            r * (mark - mean)
        ),
        "Multiply the distance from the mean by r. You multiplied it by 1 − r.": (
            lambda mark, mean, r: mark + r * (mean - mark)
        ),
        "The slope is r, not its square.": lambda mark, mean, r: mean + r**2 * (mark - mean),
    },
    praise="This is the score to beat. Coaching deserves credit only for a rise beyond it.",
)
def expected_retest(mark: float, mean: float, r: float) -> float:
    return mean + r * (mark - mean)


@function_exercise(
    cases=lambda: [(1.0,), (2.0,), (5.0,)],
    parts=("intercept", "slope"),
    hints=[
        "The noise has mean 0 and is uncorrelated with X, so you can put X² in place of Y.",
        "Cov(X, X²) = E[X³] − E[X] E[X²], and Var(X) = E[X²] − (E[X])².",
    ],
    mistakes={
        "That is the tangent at the middle. The slope is right, but the line must pass through "
        "E[Y], and E[X²] is not (E[X])².": lambda c: (-(c**2) / 4, c),
        "That joins the two ends of the curve, so it is too high everywhere between. Use the "
        "formula for the intercept.": lambda c: (0, c),
        "That is the line for c = 1. Keep c in each expectation.": lambda c: (-1 / 6, 1),
        "You used E[XY] / E[X²]. Covariance and variance both subtract the means.": lambda c: (
            c**2 / 3 - 3 * c**2 / 8,
            3 * c / 4,
        ),
    },
    praise="The curve never changed, yet the best slope is c. When the mean is curved, two "
    "studies that sample different ranges of x can both be right and still disagree.",
)
def best_line_for_square(c: float) -> tuple[float, float]:
    mean_x, mean_x2, mean_x3 = c / 2, c**2 / 3, c**3 / 4
    slope = (mean_x3 - mean_x * mean_x2) / (mean_x2 - mean_x**2)
    return mean_x2 - slope * mean_x, slope
