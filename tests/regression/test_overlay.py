"""A plot draws its fit's predictions, or raises if the fit and the data are incompatible."""

import numpy as np
import pandas as pd
import pytest

import linreg_lesson as ll

AMES = ll.datasets.ames()
FITTED_ROWS, NEW_ROWS = AMES[:200], AMES[-60:]
YEARS = pd.DataFrame({"day": pd.date_range("1980", "2019", freq="YS"), "y": np.sqrt(np.arange(40))})


def plot_curve_coordinates(*args, **kwargs):
    (ax,) = ll.plots.scatter(*args, **kwargs).axes
    return ax.collections[0].get_segments()[0].T


def plot_residual_x_values(*args):
    return ll.plots.residuals(*args).axes[0].lines[0].get_xdata()


@pytest.mark.parametrize("model", [("day", "y"), ("y ~ day",), ("y ~ day + I(day**2)",)])
def test_curve_uses_date_origin_of_fit(model):
    fit = ll.ols(*model, data=YEARS[20:])
    days, y_hat = plot_curve_coordinates(YEARS.day, YEARS.y, fit)
    assert y_hat == pytest.approx(fit.predict(YEARS.day[0] + pd.to_timedelta(days, "D")))


def test_custom_curve_accepts_dates():
    days, _ = plot_curve_coordinates(YEARS.day, YEARS.y, curves={"mine": (YEARS.day[1:3], [0, 1])})
    assert list(days) == [366, 731]


@pytest.mark.parametrize("rows", [FITTED_ROWS, NEW_ROWS])
@pytest.mark.parametrize("terms", ["area", "log(area)", "area + I(area**2)", "log(area) - 1", "1"])
def test_formula_curve_matches_predict_on_raw_column(terms, rows):
    fit = ll.ols(f"price ~ {terms}", data=FITTED_ROWS)
    x, y_hat = plot_curve_coordinates(rows.area, rows.price, fit)
    assert y_hat == pytest.approx(fit.predict(x))
    assert x.min() <= rows.area.min() < rows.area.max() <= x.max()


def test_formula_is_drawn_against_term_or_raw_column():
    fit = ll.ols("log(price) ~ log(area)", data=FITTED_ROWS)
    x, y_hat = plot_curve_coordinates(np.log(FITTED_ROWS.area), np.log(FITTED_ROWS.price), fit)
    assert y_hat == pytest.approx(fit.predict(np.exp(x)))
    x, y_hat = plot_curve_coordinates(FITTED_ROWS.area, np.log(FITTED_ROWS.price), fit)
    assert y_hat == pytest.approx(fit.predict(x))


@pytest.mark.parametrize(("term", "row_count"), [("I(x + 1)", 100), ("sqrt(x)", 9)])
def test_raw_column_overlapping_its_term_is_treated_as_raw(term, row_count):
    table = pd.DataFrame({"x": np.arange(1.0, 101), "y": np.arange(100) % 7 + np.arange(100)})
    fit = ll.ols(f"y ~ {term}", data=table)
    x, y_hat = plot_curve_coordinates(table.x[:row_count], table.y[:row_count], fit)
    assert y_hat == pytest.approx(fit.predict(x))


def test_categorical_curve_equals_group_means():
    x, y_hat = plot_curve_coordinates(
        FITTED_ROWS.rooms, FITTED_ROWS.price, ll.ols("price ~ C(rooms)", data=FITTED_ROWS)
    )
    assert y_hat == pytest.approx(FITTED_ROWS.groupby("rooms").price.mean()[x].to_numpy())


def test_gls_curve_matches_predict():
    fit = ll.gls(FITTED_ROWS.area, FITTED_ROWS.price, FITTED_ROWS.area**2)
    x, y_hat = plot_curve_coordinates(NEW_ROWS.area, NEW_ROWS.price, fit)
    assert y_hat == pytest.approx(fit.predict(x))


@pytest.mark.parametrize("rows", [FITTED_ROWS, NEW_ROWS, AMES])
@pytest.mark.parametrize(
    ("fit", "log_columns", "message"),
    [
        (
            ll.ols(np.log(FITTED_ROWS.area), FITTED_ROWS.price),
            [],
            "x and the fit's area are on different scales",
        ),
        (
            ll.ols(FITTED_ROWS.area, np.log(FITTED_ROWS.price)),
            [],
            "y and the fit's price are on different scales",
        ),
        (ll.ols("log(price) ~ area", data=FITTED_ROWS), [], r"the fit's log\(price\) .* np.log"),
        (ll.ols("price ~ area", data=FITTED_ROWS), ["area"], "different scales"),
        (ll.ols(FITTED_ROWS.area, FITTED_ROWS.price), ["price"], "different scales"),
        (ll.ols("price ~ area + rooms", data=FITTED_ROWS), [], "needs one x"),
        (ll.ols(["area", "rooms"], "price", data=FITTED_ROWS), [], "needs one x"),
        ((1, 2), [], "must come from ll.ols"),
    ],
)
def test_incompatible_fit_raises(fit, log_columns, message, rows):
    x, y = (np.log(rows[name]) if name in log_columns else rows[name] for name in ("area", "price"))
    with pytest.raises(ValueError, match=message):
        ll.plots.scatter(x, y, fit)


def test_swapped_axes_and_date_number_mismatch_raise():
    with pytest.raises(ValueError, match="other way around"):
        ll.plots.scatter(
            FITTED_ROWS.price, FITTED_ROWS.area, ll.ols(FITTED_ROWS.area, FITTED_ROWS.price)
        )
    with pytest.raises(ValueError, match="fitted as numbers"):
        ll.plots.scatter(YEARS.day, YEARS.y, ll.ols(YEARS.day.dt.year, YEARS.y))
    with pytest.raises(ValueError, match="holds dates"):
        ll.plots.scatter(YEARS.day.dt.year, YEARS.y, ll.ols(YEARS.day, YEARS.y))


@pytest.mark.filterwarnings("ignore:Left out")
@pytest.mark.parametrize("model", [("area", "price"), ("price ~ log(area)",)])
def test_against_is_aligned_by_label(model):
    table = FITTED_ROWS.assign(price=FITTED_ROWS.price.mask(FITTED_ROWS.index == 3))
    fit, expected = ll.ols(*model, data=table), list(FITTED_ROWS.rooms.drop(3))
    for rooms in (FITTED_ROWS.rooms, AMES.rooms, FITTED_ROWS.rooms.drop(3)):
        assert list(plot_residual_x_values(fit, rooms.sort_values())) == expected
    assert (
        list(plot_residual_x_values(fit, list(FITTED_ROWS.rooms)))
        == list(plot_residual_x_values(fit, expected))
        == expected
    )


@pytest.mark.parametrize(
    ("against", "message"),
    [(AMES.rooms[100:300], "cannot be paired by label"), (np.arange(201), "201 values")],
)
def test_against_with_mismatched_rows_raises(against, message):
    with pytest.raises(ValueError, match=message):
        ll.plots.residuals(ll.ols(FITTED_ROWS.area, FITTED_ROWS.price), against)
