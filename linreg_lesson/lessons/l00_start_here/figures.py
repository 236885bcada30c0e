"""The figures of lesson 00's refresher."""

from statistics import NormalDist

import numpy as np

from linreg_lesson.figures import FigureOrAxes, show
from linreg_lesson.scene import Panel, band, limits, line, number, points, text


def correlation_gallery() -> FigureOrAxes:
    """Four scatter plots titled with r: negative, uncorrelated, positive and U-shaped."""
    x, noise = np.linspace(-1.7, 1.7, 80), np.random.RandomState(2).normal(size=80)
    row = []
    for y in (noise - x, noise, x + 0.3 * noise, x**2 + 0.2 * noise):
        title = f"r = {number(np.corrcoef(x, y)[0, 1], 2)}"
        marks = [points(x, y, size=3)]
        panel = Panel(marks, limits(x), limits(y), title=title, xlabel="x", ylabel="y", height=210)
        panel.xticks, panel.yticks = {0: "0"}, {}
        row.append(panel)
    return show(row)


def normal_bell() -> FigureOrAxes:
    """The normal density, shaded within one and two SDs of the mean."""
    normal = NormalDist()
    density = np.vectorize(normal.pdf)
    z, one_sd, two_sd = (np.linspace(-bound, bound, 200) for bound in (3.6, 1, 2))
    marks = [
        band(two_sd, 0, density(two_sd), "data"),
        band(one_sd, 0, density(one_sd), "data", alpha=0.25),
        line(z, density(z), "data"),
        text(0, 0.16, f"{2 * normal.cdf(1) - 1:.0%} within σ"),
        text(1.7, normal.pdf(1.7), f"{2 * normal.cdf(2) - 1:.0%} within 2σ", place="ne"),
    ]
    ticks = {-2.0: "μ − 2σ", -1.0: "μ − σ", 0.0: "μ", 1.0: "μ + σ", 2.0: "μ + 2σ"}
    title = "Nearly all of a normal distribution lies within two SDs of its mean"
    panel = Panel(marks, (-3.6, 3.6), (0, 0.42), title=title, xlabel="y", ylabel="density")
    panel.xticks, panel.yticks = ticks, {}
    return show([panel])
