import pytest

import linreg_lesson as ll
from linreg_lesson.lessons.l11_multiple_regression.added_variable import COVARIATES, AddedVariable


@pytest.mark.parametrize("other", COVARIATES)
def test_slope_moves_from_raw_slope_to_adjusted_coefficient(other):
    explorable, houses = AddedVariable(other), ll.datasets.ames()
    assert explorable.fit.slope == pytest.approx(ll.ols("bedrooms", "price", data=houses).slope)
    explorable.move_fraction(0, 1.08, 0)
    full = ll.ols([other, "bedrooms"], "price", data=houses)
    assert (explorable.fit.slope, explorable.fit.sse) == pytest.approx((full.coef[2], full.sse))
    slope_panel = explorable.scene().panels[1]
    assert slope_panel.marks[1].y[-1] == pytest.approx(full.coef[2])
    assert (
        slope_panel.ylim[0]
        < slope_panel.marks[1].y.min()
        < slope_panel.marks[1].y.max()
        < slope_panel.ylim[1]
    )


def test_only_area_changes_the_sign():
    signs = {other: AddedVariable(other, 1).fit.slope > 0 for other in COVARIATES}
    assert signs == {"area": False, "year_built": True, "quality": True}
    assert AddedVariable(removed=1).scene().readouts == {
        "Slope (thousand USD per bedroom)": "−29.15"
    }


@pytest.mark.parametrize("settings", [{"other": "price"}, {"removed": 2}])
def test_invalid_arguments_raise_value_error(settings):
    with pytest.raises(ValueError, match="must be"):
        AddedVariable(**settings)
