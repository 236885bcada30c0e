import numpy as np
import pytest

from linreg_lesson.lessons.l12_gauss_markov_gls.beat_ols import RATIOS, BeatOls, X


def read_variance_ratio(explorable):
    return float(explorable.scene().readouts["Your variance ÷ OLS's"])


def test_any_drag_stays_unbiased_and_never_beats_ols():
    explorable, rng = BeatOls(), np.random.RandomState(0)
    assert read_variance_ratio(explorable) == pytest.approx(28 / 18, abs=1e-3)
    for index, weight in zip(rng.randint(7, size=200), rng.uniform(-0.3, 0.3, 200), strict=True):
        explorable.move_weight(index, X[index], weight)
        assert (
            explorable.weights[index],
            explorable.weights.sum(),
            explorable.weights @ X,
        ) == pytest.approx((weight, 0, 1))
        assert explorable.scene().readouts["Winner"] == "OLS"


def test_dragging_weights_to_ols_values_ties():
    explorable = BeatOls()
    for index in [0, 6, 1, 5, 2, 4, 3] * 4:
        explorable.move_weight(index, X[index], (X[index] - 4) / 28)
    assert explorable.scene().readouts["Winner"] == "a tie"


def test_with_unequal_noise_dragging_can_halve_variance():
    explorable = BeatOls(ratio=10)
    assert explorable.scene().readouts["Winner"] == "a tie"
    assert explorable.variances[-1] / explorable.variances[0] == pytest.approx(100)
    explorable.move_weight(6, 7, 0.0)
    assert explorable.scene().readouts["Winner"] == "you!"
    for index, weight in [(5, 0), (6, 0), (4, 0.03)]:
        explorable.move_weight(index, X[index], weight)
    assert read_variance_ratio(explorable) < 0.5


def test_winner_is_displayed_estimator_with_least_variance():
    explorable = BeatOls(ratio=10)
    explorable.move_weight(6, 7, 0.0)
    explorable.show_gls = True
    assert explorable.scene().readouts["Winner"] == "GLS"
    assert float(explorable.scene().readouts["Your variance ÷ GLS's"]) > 2
    explorable.weights = next(
        mark.y for mark in explorable.scene().panels[1].marks if mark.style.get("label") == "GLS"
    )
    assert explorable.scene().readouts["Winner"] == "a tie"
    explorable.ratio = 1
    assert explorable.scene().readouts["Winner"] == "OLS and GLS"


@pytest.mark.parametrize("ratio", RATIOS)
def test_the_gls_bar_is_the_theoretical_minimum(ratio):
    explorable = BeatOls(ratio, show_gls=True)
    design = np.column_stack([np.ones(7), X])
    min_variance = np.linalg.inv(design.T / explorable.variances @ design)[1, 1]
    _, ols, gls = (mark.y[1] for mark in explorable.scene().panels[2].marks if mark.kind == "bars")
    assert gls == pytest.approx(min_variance)
    assert (gls == pytest.approx(ols)) == (ratio == 1)


@pytest.mark.parametrize("ratio", RATIOS)
def test_gls_weights_are_inside_y_limits(ratio):
    panel = BeatOls(ratio, show_gls=True).scene().panels[1]
    assert max(abs(mark.y).max() for mark in panel.marks) < panel.ylim[1]


def test_clipped_bar_has_arrowhead_and_value_label():
    explorable = BeatOls()
    assert "area" not in [mark.kind for mark in explorable.scene().panels[2].marks]
    explorable.move_weight(3, 4, 0.32)
    panel = explorable.scene().panels[2]
    assert max(mark.y.max() for mark in panel.marks) < panel.ylim[1]
    assert [mark.kind for mark in panel.marks].count("area") == 1
    assert f"{explorable.weights @ explorable.weights:.4f}" in [
        mark.style.get("text") for mark in panel.marks
    ]


def test_invalid_ratio_raises_value_error():
    with pytest.raises(ValueError, match="ratio must be"):
        BeatOls(0)
