"""Group means, and what an interaction's main effects measure."""

import numpy as np

from linreg_lesson.datasets import penguins
from linreg_lesson.figures import FigureOrAxes, show
from linreg_lesson.panels import make_fit_line
from linreg_lesson.regression import ols
from linreg_lesson.scene import Panel, line, number, points, segments, text, vline

from .species import LABELS, SPECIES


def _make_coded_panel(column: str, codes: dict[str, int], title: str) -> Panel:
    """Plot mass against the jittered `codes` of `column`, with group means and the OLS line."""
    table = penguins().dropna(subset=column)
    x, mass = table[column].map(codes).to_numpy(float), table["mass"].to_numpy(float)
    code_values = np.array(list(codes.values()))
    means, xlim = (
        [mass[x == code].mean() for code in code_values],
        (code_values.min() - 0.5, code_values.max() + 0.5),
    )
    jitter = np.random.RandomState(0).uniform(-0.13, 0.13, len(x))
    marks = [
        points(x + jitter, mass, alpha=0.4),
        segments(
            code_values - 0.22, means, code_values + 0.22, means, "ink", width=3, label="group mean"
        ),
        make_fit_line(ols(x, mass), xlim, label="least-squares line"),
    ]
    ticks = {float(code): f"{code}: {name}" for name, code in codes.items()}
    return Panel(
        marks, xlim, (2400, 6600), title=title, ylabel=LABELS["mass"], xticks=ticks, height=310
    )


def two_groups() -> FigureOrAxes:
    """Plot the penguins' mass against an indicator of sex."""
    return show(
        [_make_coded_panel("sex", {"female": 0, "male": 1}, "The line joins the two means")]
    )


def coded_groups() -> FigureOrAxes:
    """Plot the penguins' mass against two numberings of their species."""
    first, second = ["Adelie", "Chinstrap", "Gentoo"], ["Chinstrap", "Gentoo", "Adelie"]
    titles = "Number the species, and the line rises", "Number them again, and it falls"
    codes = ({name: code for code, name in enumerate(order, 1)} for order in (first, second))
    return show([_make_coded_panel("species", *pair) for pair in zip(codes, titles, strict=True)])


def gap_at_zero() -> FigureOrAxes:
    """Plot the Adelie and Gentoo lines of mass on flipper length, extrapolated to 0 mm."""
    table, marks, predictions = penguins(), [vline(0, width=1)], []
    for name in ("Adelie", "Gentoo"):
        (role, shape), group = SPECIES[name], table[table["species"] == name]
        fit = ols("flipper", "mass", data=group)
        marks.append(points(fit.x, fit.y, role, shape=shape, size=2, alpha=0.35))
        marks.append(line([0, 240], fit.predict([0, 240]), role, width=1.5, label=name))
        predictions.append(fit.predict([0, 205]))
    adelie, gentoo = predictions
    zero_gap, centre_gap = (number(gap, 0) for gap in gentoo - adelie)
    marks += [
        segments([0, 205], adelie, [0, 205], gentoo, "fit", width=5),
        text(12, -6700, f"gap at 0 mm: {zero_gap} g", "fit", "e"),
        segments(205, 3900, 205, 300, "fit", width=1, dashed=True),
        text(205, 300, f"gap at 205 mm: +{centre_gap} g", "fit", "s"),
    ]
    title = "Without centring, the species are compared where no penguin is"
    panel = Panel(marks, (-10, 245), (-7500, 7000), title=title, height=330)
    panel.xlabel, panel.ylabel = LABELS["flipper"], LABELS["mass"]
    return show([panel])
