import numpy as np
import pytest
from scipy import stats

import linreg_lesson as ll
from linreg_lesson.lessons.l07_diagnostics.faults import (
    FAULTS,
    compute_true_mean,
    simulate_faulty_sample,
)


def fit_preset(name):
    return ll.explore.diagnose(presets=[name]).fit


def detect_symptoms(fit):
    e = fit.residuals
    return {
        "curve": np.corrcoef(e, (fit.x - 5) ** 2)[0, 1] > 0.5,
        "fan": np.corrcoef(abs(e), fit.x)[0, 1] > 0.4,
        "shape": stats.shapiro(e).pvalue < 0.05,
        "autocorrelation": ll.acf(e, 1)[1] > 0.4,
        "influence": fit.cooks_distance.max() > 1,
    }


@pytest.mark.parametrize(
    ("name", "symptom"),
    [
        ("A curve", "curve"),
        ("A fan", "fan"),
        ("Skewed noise", "shape"),
        ("Heavy tails", "shape"),
        ("An outlier", "shape"),
        ("Correlated noise", "autocorrelation"),
        ("A bad far point", "influence"),
    ],
)
def test_faulty_preset_has_expected_symptom(name, symptom):
    assert detect_symptoms(fit_preset(name))[symptom]


@pytest.mark.parametrize("name", ["Nothing wrong", "Two clumps of x"])
def test_valid_presets_have_no_symptom(name):
    assert not any(detect_symptoms(fit_preset(name)).values())


@pytest.mark.parametrize("name", ["A fan", "Skewed noise", "Heavy tails", "Correlated noise"])
def test_faulty_noise_has_mean_0_and_variance_1(name):
    x, ys = simulate_faulty_sample(name, np.random.RandomState(0).normal(size=(10_000, 30)))
    assert np.mean(ys - compute_true_mean(x)) == pytest.approx(0, abs=0.02)
    assert np.var(ys - compute_true_mean(x)) == pytest.approx(1, abs=0.05)


def test_drag_updates_every_linked_panel():
    widget = ll.explore.diagnose()
    assert tuple(widget.presets) == FAULTS
    widget.move_point(3, 9.0, 0.0)
    _, residuals, qq, acf, influence = widget.scene().panels
    assert widget.fit.residuals.argmin() == qq.marks[-1].x.argmin() == 3
    assert residuals.marks[-1].y == pytest.approx(widget.fit.residuals)
    assert acf.marks[1].y[15:] == pytest.approx(
        ll.acf(widget.fit.residuals[widget.x.argsort()], 15)[1:]
    )
    assert influence.marks[-1].x == pytest.approx(widget.fit.leverage)


def test_acf_orders_added_points_by_x():
    widget = ll.explore.diagnose(presets=["Nothing wrong"], panels=["acf"])
    for x in (1.1, 3.1, 5.1, 7.1, 9.1):
        widget.add_point(x, compute_true_mean(x) + 4)
    panel, e = widget.scene().panels[1], widget.fit.residuals
    assert panel.marks[1].y[15] == pytest.approx(ll.acf(e[widget.x.argsort()], 1)[1])
    assert abs(panel.marks[1].y[15]) < 0.15 < 0.35 < ll.acf(e, 1)[1]
    assert panel.title == "Autocorrelation, in order of x"


def test_acf_uses_row_order_when_x_is_unsorted():
    widget = ll.explore.diagnose([3, 1, 4, 2, 6, 5], [1, 5, 2, 2, 7, 1], panels=["acf"])
    panel = widget.scene().panels[1]
    assert panel.marks[1].y[2:] == pytest.approx(ll.acf(widget.fit.residuals, 2)[1:])
    assert panel.title == "Autocorrelation, in row order"


def test_point_with_leverage_1_is_drawn():
    fourth = ll.datasets.anscombe().query("set == 'IV'")
    panel = ll.explore.diagnose(fourth.x, fourth.y, panels=["influence"]).scene().panels[1]
    assert (panel.marks[-2].x[0], panel.marks[-1].style["text"]) == (1, "leverage 1")


def test_only_requested_panels_are_drawn():
    assert [p.xlabel for p in ll.explore.diagnose(panels=["acf"]).scene().panels] == ["x", "lag"]


def test_perfect_fit_renders_until_one_point_remains():
    widget = ll.explore.diagnose([1, 2, 3], [2, 4, 6])
    for _ in range(2):
        assert len(widget.scene().panels) == 5
        widget.remove_point(0)
    assert "One point" in widget.scene().message


@pytest.mark.parametrize(
    "arguments", [{"panels": "qq"}, {"panels": []}, {"presets": ["?"]}, {"x": [1]}]
)
def test_invalid_arguments_raise_value_error(arguments):
    with pytest.raises(ValueError, match="must be|both"):
        ll.explore.diagnose(**arguments)
