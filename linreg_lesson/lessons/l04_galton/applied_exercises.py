"""Lesson 04's applied exercise: Galton's own predictor, the mid-parent height."""

import numpy as np
from numpy.typing import NDArray

import linreg_lesson as ll
from linreg_lesson.exercises.registry import value_exercise
from linreg_lesson.regression import ols
from linreg_lesson.scene import Array

MIDPARENT_HINT = "The mid-parent height is `(father + 1.08 * mother) / 2`."


def _load_family_heights() -> tuple[Array, ...]:
    table = ll.datasets.galton()
    return tuple(table[column].to_numpy() for column in ("father", "mother", "son"))


def _compute_midparent(father: Array, mother: Array) -> Array:
    return (father + 1.08 * mother) / 2


@value_exercise(
    given=lambda: _load_family_heights()[:2],
    hints=["Scale only the mother's height. Then add the two, and halve the sum."],
    mistakes={
        "Multiply the mother's height by 1.08 before you average.": lambda f, m: (f + m) / 2,
        "That is the sum of the two. Halve it.": lambda f, m: f + 1.08 * m,
        "Only the mother's height is scaled, not the average.": lambda f, m: 1.08 * (f + m) / 2,
        "The father's height must be halved too. Check the parentheses.": lambda f, m: f + 0.54 * m,
    },
    praise="Its mean is about 69 inches, like the fathers', but its SD is smaller.",
)
def midparent_height(father: Array, mother: Array) -> object:
    return (father + 1.08 * mother) / 2


@value_exercise(
    given=_load_family_heights,
    hints=[MIDPARENT_HINT, "Give `ll.ols` the predictor first, and take `.coef` of the result."],
    mistakes={
        "That is the line for fathers alone.": lambda f, m, son: ols(f, son).coef,
        "That predicts the parents from the son. The predictor comes first.": lambda f, m, son: (
            ols(son, _compute_midparent(f, m)).coef
        ),
        "The mother's height has not been multiplied by 1.08.": lambda f, m, son: (
            ols((f + m) / 2, son).coef
        ),
    },
    praise="That is close to Galton's two thirds, though he included daughters.",
    parts=("intercept", "slope"),
)
def midparent_coef(father: Array, mother: Array, son: Array) -> object:
    midparent = (father + 1.08 * mother) / 2
    return ll.ols(midparent, son).coef


def _compute_group_deviations(x: Array, y: Array, mask: NDArray[np.bool_]) -> tuple[float, float]:
    return x[mask].mean() - x.mean(), y[mask].mean() - y.mean()


@value_exercise(
    given=_load_family_heights,
    hints=[
        MIDPARENT_HINT,
        "With `tall = midparent > 71`, the sons of those parents are `son[tall]`.",
    ],
    mistakes={
        "Those are the group's means. Subtract the mean of all rows from each.": lambda f, m, son: [
            heights[_compute_midparent(f, m) > 71].mean()
            for heights in (_compute_midparent(f, m), son)
        ],
        "You chose the tall sons. Choose the rows by the parents' height.": lambda f, m, son: (
            _compute_group_deviations(_compute_midparent(f, m), son, son > 71)
        ),
        "Give the parents' distance first.": lambda f, m, son: _compute_group_deviations(
            son, _compute_midparent(f, m), _compute_midparent(f, m) > 71
        ),
    },
    praise="Divide the second by the first, and compare the result with the slope.",
    tolerance=5e-3,
    parts=("parents' distance", "sons' distance"),
)
def tall_family_gaps(father: Array, mother: Array, son: Array) -> object:
    midparent = (father + 1.08 * mother) / 2
    tall = midparent > 71
    return midparent[tall].mean() - midparent.mean(), son[tall].mean() - son.mean()


def _compute_slope_factors(x: Array, y: Array, power: int = 1) -> tuple[float, float]:
    return np.corrcoef(x, y)[0, 1], (y.std() / x.std()) ** power


def _compute_mixed_ddof_factors(x: Array, y: Array, x_ddof: int) -> tuple[float, float]:
    """Return r and the SD ratio if only one of `x` and `y` is a Series, whose `std` has ddof=1."""
    return np.corrcoef(x, y)[0, 1], y.std(ddof=1 - x_ddof) / x.std(ddof=x_ddof)


@value_exercise(
    given=_load_family_heights,
    hints=[MIDPARENT_HINT, "`np.corrcoef(x, y)[0, 1]` is r, and `x.std()` is the SD of x."],
    mistakes={
        "Those are the factors for fathers alone.": lambda f, m, son: _compute_slope_factors(
            f, son
        ),
        "The SDs are upside down. The sons' SD goes on top.": lambda f, m, son: (
            _compute_slope_factors(son, _compute_midparent(f, m))
        ),
        "That is a ratio of variances. Use the SDs.": lambda f, m, son: _compute_slope_factors(
            _compute_midparent(f, m), son, power=2
        ),
    },
    praise="Their product is the slope from step 2.",
    parts=("correlation", "ratio of SDs"),
    alternatives=[
        lambda f, m, son: _compute_mixed_ddof_factors(_compute_midparent(f, m), son, 1),
        lambda f, m, son: _compute_mixed_ddof_factors(_compute_midparent(f, m), son, 0),
    ],
)
def midparent_slope_factors(father: Array, mother: Array, son: Array) -> object:
    midparent = (father + 1.08 * mother) / 2
    r = np.corrcoef(midparent, son)[0, 1]
    return r, son.std() / midparent.std()
