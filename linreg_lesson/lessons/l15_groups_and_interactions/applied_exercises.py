"""Lesson 15, applied: do males outweigh females by the same amount in every species?"""

from typing import TYPE_CHECKING

import numpy as np

import linreg_lesson as ll
from linreg_lesson.datasets import penguins
from linreg_lesson.exercises.registry import value_exercise
from linreg_lesson.regression import f_test, ols

if TYPE_CHECKING:
    from pandas import DataFrame


def _load_complete_rows() -> tuple["DataFrame"]:
    return (penguins().dropna(),)


def _compute_f_statistic(table: "DataFrame", smaller: str, larger: str) -> float:
    return f_test(*(ols(f"mass ~ {terms}", data=table) for terms in (smaller, larger))).statistic


@value_exercise(
    given=_load_complete_rows,
    hints=[
        "Fit `mass ~ sex * species`, and print its summary to see the order of the coefficients.",
        "The coefficient of `sex` is the Adelie gap. Each interaction adds to it.",
    ],
    mistakes={
        "The last two are differences from the Adelie gap. Add them to it.": (
            lambda table: ols("mass ~ sex * species", data=table).coef[[1, 4, 5]]
        ),
        "A model with `+` forces one gap on all three species. Use `*`.": (
            lambda table: ols("mass ~ sex + species", data=table).coef[[1, 1, 1]]
        ),
        "The last two compare species among females. The gaps need the interactions.": (
            lambda table: ols("mass ~ sex * species", data=table).coef[1:4]
        ),
        "A species' main effect applies to both sexes, so it cancels from the gap.": (
            lambda table: (
                (b := ols("mass ~ sex * species", data=table).coef)[1]
                + [0, b[2] + b[4], b[3] + b[5]]
            )
        ),
    },
    praise="The Gentoo gap is about twice the Chinstrap gap. Could that be chance?",
    parts=("Adelie gap", "Chinstrap gap", "Gentoo gap"),
)
def sex_gaps(known: "DataFrame") -> object:
    b = ll.ols("mass ~ sex * species", data=known).coef
    return b[1], b[1] + b[4], b[1] + b[5]


@value_exercise(
    given=_load_complete_rows,
    hints=[
        "The smaller model has both factors, but one gap for all species.",
        "`ll.f_test(smaller, larger).statistic` is F.",
    ],
    mistakes={
        "That tests sex altogether. Keep it in the smaller model.": (
            lambda table: _compute_f_statistic(table, "species", "sex * species")
        ),
        "That tests species altogether. Keep it in the smaller model.": (
            lambda table: _compute_f_statistic(table, "sex", "sex * species")
        ),
        "That tests every predictor at once. The smaller model keeps `sex + species`.": (
            lambda table: _compute_f_statistic(table, "1", "sex * species")
        ),
        "That tests whether there is a gap at all. The larger model needs the interaction.": (
            lambda table: _compute_f_statistic(table, "species", "sex + species")
        ),
    },
    praise="On 2 and 327 degrees of freedom, p is 0.0002. In grams, the gaps differ.",
)
def sex_gap_f(known: "DataFrame") -> object:
    one_gap = ll.ols("mass ~ sex + species", data=known)
    three_gaps = ll.ols("mass ~ sex * species", data=known)
    return ll.f_test(one_gap, three_gaps).statistic


def _compute_arithmetic_ratios(table: "DataFrame") -> object:
    means = table.groupby(["sex", "species"])["mass"].mean()
    return means["male"] / means["female"]


@value_exercise(
    given=_load_complete_rows,
    hints=[
        "Repeat step 1 with `log(mass)` on the left of the formula.",
        "A difference of logs is the log of a ratio. Add first, then take `np.exp`.",
    ],
    mistakes={
        "Those are differences of logs. Turn them into ratios.": lambda table: (
            (b := ols("log(mass) ~ sex * species", data=table).coef)[1] + [0, b[4], b[5]]
        ),
        "The last two compare a ratio with the Adelie ratio. Add before you take exp.": (
            lambda table: np.exp(ols("log(mass) ~ sex * species", data=table).coef[[1, 4, 5]])
        ),
        "Those are ratios of arithmetic means. A fit to `log(mass)` compares geometric means.": (
            _compute_arithmetic_ratios
        ),
        "Those are the relative increases. A multiple includes the 1.": (
            lambda table: np.expm1(
                (b := ols("log(mass) ~ sex * species", data=table).coef)[1] + [0, b[4], b[5]]
            )
        ),
        "A model with `+` forces one ratio on all three species. Use `*`.": (
            lambda table: np.exp(ols("log(mass) ~ sex + species", data=table).coef[[1, 1, 1]])
        ),
    },
    praise="Chinstraps again have the smallest gap. Adelies and Gentoos change places, but on "
    "neither scale can these data tell their gaps apart.",
    parts=("Adelie ratio", "Chinstrap ratio", "Gentoo ratio"),
)
def sex_ratios(known: "DataFrame") -> object:
    b = ll.ols("log(mass) ~ sex * species", data=known).coef
    return np.exp([b[1], b[1] + b[4], b[1] + b[5]])
