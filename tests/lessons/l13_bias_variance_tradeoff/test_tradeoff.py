import numpy as np
import pytest

from linreg_lesson.lessons.l13_bias_variance_tradeoff.tradeoff import (
    GRID,
    Tradeoff,
    compute_true_mean,
)


@pytest.mark.parametrize(("degree", "n", "sigma"), [(0, 15, 0.5), (3, 15, 0.5), (9, 50, 1.0)])
def test_the_three_terms_add_up_to_simulated_test_error(degree, n, sigma):
    rng, x = np.random.RandomState(1), np.linspace(0, 1, n)
    samples = compute_true_mean(x) + rng.normal(0, sigma, (10_000, n))
    predictions = (np.vander(GRID, degree + 1) @ np.polyfit(x, samples.T, degree)).T
    new_y = compute_true_mean(GRID) + rng.normal(0, sigma, predictions.shape)
    readouts = Tradeoff(degree, n, sigma).scene().readouts
    bias2 = np.mean((predictions.mean(axis=0) - compute_true_mean(GRID)) ** 2)
    assert float(readouts["Bias²"]) == pytest.approx(bias2, abs=0.002)
    assert float(readouts["Variance"]) == pytest.approx(predictions.var(axis=0).mean(), rel=0.04)
    assert float(readouts["Test error"]) == pytest.approx(
        np.mean((new_y - predictions) ** 2), rel=0.01
    )


def test_the_best_degree_rises_with_data_and_falls_with_noise():
    scenes = [Tradeoff(**arguments).scene() for arguments in ({}, {"n": 300}, {"sigma": 1})]
    assert [scene.readouts["Best degree"] for scene in scenes] == ["5", "8", "3"]


@pytest.mark.parametrize(
    ("n", "sigma", "clipped_count"), [(15, 0.5, 1), (15, 1, 2), (300, 0.05, 0)]
)
def test_clipped_bar_ends_in_arrowhead(n, sigma, clipped_count):
    explorable = Tradeoff(12, n, sigma)
    panel = explorable.scene().panels[1]
    assert max(mark.y.max() for mark in panel.marks) <= panel.ylim[1]
    assert [mark.kind for mark in panel.marks].count("area") == clipped_count
    labels = [mark.style["text"] for mark in panel.marks if mark.kind == "text"]
    assert labels == ([f"up to {explorable.terms[:, 12].sum():.2f}"] if clipped_count else [])


@pytest.mark.parametrize(("x", "degree"), [(-0.7, 0), (4.4, 4), (12.7, 12)])
def test_drag_selects_nearest_degree(x, degree):
    explorable = Tradeoff()
    explorable.move_degree(0, x, 0)
    assert explorable.scene().panels[0].title.startswith(f"Degree {degree},")


@pytest.mark.parametrize("settings", [{"degree": 13}, {"degree": 1.5}, {"n": 5}, {"sigma": 0}])
def test_invalid_arguments_raise_value_error(settings):
    with pytest.raises(ValueError, match="must be"):
        Tradeoff(**settings)
