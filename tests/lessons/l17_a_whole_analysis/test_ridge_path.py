import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import linreg_lesson as ll
from linreg_lesson.lessons.l17_a_whole_analysis.ridge_path import POWERS, RidgePath

DAYS = ll.datasets.new_york_air().dropna()
X, Y = DAYS[["temperature", "wind", "sunlight"]].to_numpy(), np.log(DAYS.ozone.to_numpy())


@pytest.mark.parametrize("power", [-2, 1.3, 4])
def test_path_matches_sklearn_pipeline(power):
    explorable = RidgePath()
    explorable.move_penalty(0, power, 0)
    is_training, terms = explorable.training_mask, PolynomialFeatures(3, include_bias=False)
    model = make_pipeline(StandardScaler(), terms, StandardScaler(), Ridge(10.0**power))
    model.fit(X[is_training], Y[is_training])
    assert explorable.compute_path(np.array([explorable.power]))[0][0] == pytest.approx(
        model[-1].coef_
    )
    error = np.mean((Y[~is_training] - model.predict(X[~is_training])) ** 2)
    assert (explorable.scene().readouts["Test error"], (~is_training).sum()) == (f"{error:.2f}", 71)


def test_penalty_helps_more_with_fewer_training_days():
    gains, worse_than_simple = {}, []
    for days in (40, 80):
        explorable, gains[days] = RidgePath(days=days), []
        for _ in range(30):
            slopes, training_errors, test_errors = explorable.compute_path(POWERS)
            assert (np.diff(training_errors) > 0).all() and abs(slopes[-1]).max() < 0.01
            gains[days].append(min(test_errors[0], test_errors[-1]) - test_errors.min())
            worse_than_simple.append(test_errors.min() > explorable.simple_error)
            explorable.resample_split()
    assert np.median(gains[40]) > 2 * np.median(gains[80]) > 0
    assert np.mean(worse_than_simple) > 0.4


def test_out_of_range_power_raises_value_error():
    with pytest.raises(ValueError, match="power must be"):
        RidgePath(9)
