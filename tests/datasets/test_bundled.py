import pytest

import linreg_lesson as ll


@pytest.mark.parametrize(
    ("name", "x", "y", "n", "coef"),
    [
        ("galton", "father", "son", 481, (38.362581, 0.446523)),
        ("ames", "area", "price", 2930, (13.289634, 0.111694)),
        ("engel", "income", "food", 235, (147.475389, 0.485178)),
        ("lake_huron", "year", "level", 98, (625.554918, -0.0242011)),
        ("penguins", "bill_length", "bill_depth", 342, (20.885468, -0.085021)),
    ],
)
def test_dataset_has_expected_row_count_and_coefficients(name, x, y, n, coef):
    fit = ll.ols(x, y, data=getattr(ll.datasets, name)())
    assert fit.n == n
    assert fit.coef == pytest.approx(coef, abs=1e-6)


def test_anscombe_sets_have_equal_coefficients():
    sets = dict(list(ll.datasets.anscombe().groupby("set")))
    assert list(sets) == ["I", "II", "III", "IV"]
    for points in sets.values():
        assert ll.ols("x", "y", data=points).coef == pytest.approx((3, 0.5), abs=0.003)


def test_new_york_air_retains_missing_values():
    air = ll.datasets.new_york_air()
    assert (len(air), len(air.dropna())) == (153, 111)
    fit = ll.ols("log(ozone) ~ temperature + wind + sunlight", data=air.dropna())
    assert fit.coef[1:] == pytest.approx([0.04917, -0.06156, 0.00252], abs=5e-6)


def test_galton_family_ids_are_strings():
    families = ll.datasets.galton()["family"]
    assert (families[0], families.nunique()) == ("001", 179)
