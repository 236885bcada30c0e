"""The right triangle of least squares."""

from linreg_lesson.figures import FigureOrAxes, show
from linreg_lesson.scene import Panel, area, line, points, segments, text


def projection() -> FigureOrAxes:
    """Plot y, its projection ŷ on the plane of all possible fits, and the residual between them."""
    origin, y, fitted, candidate = (2.0, 1.2), (6.2, 5.6), (6.2, 1.9), (8.2, 1.0)
    marks = [
        area([0.2, 8.2, 10.6, 2.6], [0.2, 0.2, 3.0, 3.0], "muted", alpha=0.14, width=1),
        line([5.8, 5.8, 6.2], [1.83, 2.28, 2.35], "ink", width=1),
        segments(*candidate, *y, "guess", dashed=True),
        segments(*fitted, *candidate, "guess", dashed=True),
        segments(*origin, *y, "data", width=3),
        segments(*origin, *fitted, "fit", width=3),
        segments(*fitted, *y, width=3),
        points(*origin, "ink", size=4),
        points(*y),
        points(*fitted, "fit"),
        points(*candidate, "guess"),
        text(*origin, "0", place="w"),
        text(*y, "y, the data", "data", "n"),
        text(6.3, 1.65, "ŷ, the fit", "fit", "sw"),
        text(6.2, 3.6, "e", "residual", "w"),
        text(*candidate, "Xb", "guess", "e"),
        text(7.1, 3.7, "any other is longer", "guess", "e"),
        text(0.9, 0.5, "the plane of all possible fits Xb", place="e"),
    ]
    title = "The residual is shortest when it meets the plane at a right angle"
    return show([Panel(marks, (0, 11), (0, 6.4), title=title, xticks={}, yticks={})])
