import numpy as np
import pytest

import linreg_lesson as ll
from linreg_lesson.explore import height_strip


@pytest.mark.parametrize(("swapped", "columns"), [(False, "father son"), (True, "son father")])
def test_readouts_summarize_rows_inside_strip(swapped, columns):
    (x_name, y_name), table = columns.split(), ll.datasets.galton()
    in_strip = table[table[x_name].between(64.2, 66.2)]
    widget = height_strip(swapped=swapped)
    widget.move_strip(0, 65.2, 0)
    scene = widget.scene()
    assert scene.readouts["Pairs in the strip"] == str(len(in_strip))
    assert scene.readouts[f"Mean {y_name}"] == f"{in_strip[y_name].mean():.1f} in"
    assert f"{ll.ols(table[x_name], table[y_name]).slope:.4f}" in scene.readouts["Line"]
    z = table[[x_name, y_name]].apply(lambda column: (column - column.mean()) / column.std(ddof=0))
    (means,) = (mark for mark in scene.panels[1].marks if mark.style.get("label"))
    assert means.y == pytest.approx(z.loc[in_strip.index].mean().to_numpy())


def test_sd_line_slope_is_ratio_of_sds():
    table, marks = ll.datasets.galton(), height_strip().scene().panels[0].marks
    (sd_line,) = (mark for mark in marks if mark.style.get("label") == "SD line")
    slope = np.diff(sd_line.y) / np.diff(sd_line.x)
    assert slope == pytest.approx(table["son"].std() / table["father"].std())


def test_strip_means_follow_fitted_line():
    widget = height_strip()
    widget.show_strip_means = True
    (rings,) = (m for m in widget.scene().panels[0].marks if m.style.get("shape") == "ring")
    assert len(rings.x) > 6
    assert ll.ols(rings.x, rings.y).slope == pytest.approx(0.45, abs=0.1)


@pytest.mark.parametrize("edge", [57, 81])
def test_empty_strip_shows_message(edge):
    widget = height_strip()
    widget.move_strip(0, edge, 0)
    assert "No father" in widget.scene().message
    assert widget.scene().readouts["Mean son"] == "–"


def test_non_boolean_swapped_raises_value_error():
    with pytest.raises(ValueError, match="True or False"):
        height_strip(swapped="yes")
