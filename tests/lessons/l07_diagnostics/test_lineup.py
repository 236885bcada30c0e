import numpy as np
import pytest

import linreg_lesson as ll


def get_answer_index(widget):
    return "ABCDEFGH".index(widget.real)


def test_first_click_reveals_answer_and_later_clicks_are_ignored():
    widget = ll.explore.lineup()
    assert [panel.title for panel in widget.scene().panels] == list("ABCDEFGH")
    widget.scene().panels[get_answer_index(widget) - 1].add(0, 0)
    widget.scene().panels[get_answer_index(widget)].add(0, 0)
    assert widget.scene().readouts["Found"] == "0 of 1"
    assert widget.scene().panels[get_answer_index(widget)].title == f"{widget.real}: real"
    assert (
        widget.scene().panels[get_answer_index(widget) - 1].title.endswith("shuffled (your pick)")
    )
    widget.start_round()
    assert "Answer" not in widget.scene().readouts
    widget.selection = widget.real
    assert widget.scene().readouts["Found"] == "1 of 2"


def test_real_panel_has_largest_fault_statistic():
    widget = ll.explore.lineup()
    for fault in ("curve", "fan", None, "fan", "curve"):
        u = widget.fitted - widget.fitted.mean()
        score = widget.residuals @ u**2 if fault == "curve" else abs(widget.residuals) @ u
        assert fault is None or score.argmax() == get_answer_index(widget)
        widget.start_round()


def test_setting_n_generates_new_scored_lineup():
    widget = ll.explore.lineup()
    widget.selection, initial_residuals = "ABCDEFGH"[get_answer_index(widget) - 1], widget.residuals
    widget.n = 15
    assert (widget.round, widget.residuals.shape) == (1, (8, 15))
    assert "Answer" not in widget.scene().readouts
    widget.selection = widget.real
    assert widget.scene().readouts["Found"] == "1 of 2"
    widget.n = 50
    assert not np.allclose(widget.residuals, initial_residuals)


def test_formula_fit_with_categorical_predictor_is_accepted():
    fit = ll.ols("log(price) ~ log(area) + sale_condition", data=ll.datasets.ames())
    widget = ll.explore.lineup(fit)
    real = widget.scene().panels[get_answer_index(widget)].marks[-1]
    assert np.allclose([real.x, real.y], [fit.fitted, fit.residuals])


def test_user_fit_is_shown_and_decoys_are_orthogonal_to_fitted_values():
    fit = ll.ols(["father", "mother"], "son", data=ll.datasets.galton())
    widget = ll.explore.lineup(fit)
    assert widget.scene().panels[get_answer_index(widget)].marks[-1].y == pytest.approx(
        fit.residuals
    )
    assert widget.residuals @ fit.fitted == pytest.approx(np.zeros(8), abs=1e-6)


@pytest.mark.parametrize(
    "fit_argument",
    [[1, 2], ll.ols([1, 2, 3], [1, 3, 2]), ll.ols(range(6), [1, 3] * 3, intercept=False)],
)
def test_unsupported_fit_raises_value_error(fit_argument):
    with pytest.raises(ValueError, match="A lineup needs"):
        ll.explore.lineup(fit_argument)
