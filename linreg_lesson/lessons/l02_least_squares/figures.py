"""The figure of lesson 02: samples that satisfy or violate the model's assumptions."""

import numpy as np

from linreg_lesson.figures import FigureOrAxes, show
from linreg_lesson.scene import Panel, line, points


def assumption_gallery() -> FigureOrAxes:
    """Four simulated samples around one line. Only the first satisfies all four assumptions."""
    rng = np.random.RandomState(5)
    x, noise = np.linspace(0.3, 9.7, 70), rng.normal(size=70)
    clustered_x = np.repeat([1.5, 4.0, 8.0], 24) + rng.uniform(-0.7, 0.7, 72)
    # The same exponential quantiles in each cluster, so that their variances are equal.
    skewed_noise = np.tile(-np.log((np.arange(24) + 0.5) / 24) - 1, 3)
    correlated_noise = np.convolve(
        np.random.RandomState(0).normal(size=79), 0.6 * np.hanning(10), "valid"
    )
    samples = {
        "A": (clustered_x, skewed_noise),
        "B": (x, 0.2 * (x - 5) ** 2 - 1.5 + 0.4 * noise),
        "C": (x, 0.22 * x * noise),
        "D": (x, correlated_noise),
    }
    x_range, row = np.array([0.0, 10.0]), []
    for name, (sample_x, errors) in samples.items():
        marks = [
            line(x_range, 2 + 0.6 * x_range, "truth"),
            points(sample_x, 2 + 0.6 * sample_x + errors, size=3),
        ]
        panel = Panel(marks, (0, 10), (-1, 12.5), title=name, xlabel="x", ylabel="y", height=250)
        panel.xticks, panel.yticks = {0: "0", 10: "10"}, {}
        row.append(panel)
    return show(row)
