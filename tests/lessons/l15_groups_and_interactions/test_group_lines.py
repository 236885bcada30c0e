import numpy as np
import pytest

import linreg_lesson as ll
from linreg_lesson.explore import group_lines

PENGUINS = ll.datasets.penguins()
GENTOO = 2


@pytest.mark.parametrize(
    ("model", "terms"), [("one", ""), ("parallel", "+ species"), ("each", "* species")]
)
def test_each_model_matches_formula_fit(model, terms):
    expected = ll.ols(f"mass ~ flipper {terms}", data=PENGUINS)
    explorable = group_lines("mass", model)
    assert explorable.fit.fitted == pytest.approx(expected.fitted)
    assert explorable.scene().readouts["Coefficients"] == str(len(expected.coef))


def test_moving_species_changes_pooled_slope_but_not_parallel_slope():
    explorable = group_lines()
    assert explorable.scene().readouts["Slope"] == "−0.085"
    explorable.move_species(GENTOO, 47.5, 22)
    assert explorable.fit.slope > 0.1
    explorable.model = "parallel"
    assert explorable.scene().readouts["Slope"] == "0.200"


def test_separate_slopes_do_not_reduce_bill_residual_variance():
    assert group_lines(model="each").fit.s2 >= group_lines(model="parallel").fit.s2


def test_rotating_species_affects_others_only_with_shared_slope():
    explorable = group_lines("mass", "each", "turn")
    explorable.rotate_species(GENTOO, 0, PENGUINS.mass[PENGUINS.species == "Gentoo"].mean())
    assert explorable.fit.coef[-3:] == pytest.approx([32.8317, 34.5734, 0], abs=1e-4)
    parallel_fit = group_lines("mass", "parallel").fit
    assert parallel_fit.stderr[-1] < group_lines("mass", "each").fit.stderr[-3:].min()
    explorable.model = "parallel"
    assert explorable.fit.coef[-1] < 0.6 * parallel_fit.coef[-1]


def test_point_drag_moves_only_selected_row():
    explorable = group_lines(model="each", dragging="point")
    initial_y, slopes = explorable.y.copy(), explorable.fit.coef[-3:]
    explorable.scene().panels[0].marks[GENTOO].drag(4, 60, 23)
    (row,) = np.flatnonzero(explorable.y != initial_y)
    assert (row, explorable.x[row], explorable.y[row]) == (
        np.flatnonzero(PENGUINS.species == "Gentoo")[4],
        60,
        23,
    )
    assert list(np.isclose(explorable.fit.coef[-3:], slopes)) == [True, True, False]


def test_unknown_model_raises_value_error():
    with pytest.raises(ValueError, match="'curved' is not one of"):
        group_lines(model="curved")
