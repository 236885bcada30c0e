"""The figures of lesson 07."""

from linreg_lesson import datasets, panels
from linreg_lesson.figures import FigureOrAxes, show
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import Panel, limits, points


def anscombe_quartet() -> FigureOrAxes:
    """Anscombe's four data sets, each above its residual plot."""
    descriptions = {"I": "a line", "II": "a curve", "III": "a stray", "IV": "a lone point"}
    table, xlim = datasets.anscombe(), (2, 20)
    top, bottom = [], []
    for name, description in descriptions.items():
        fit = ols("x", "y", data=table[table["set"] == name])
        marks = [panels.make_fit_line(fit, xlim), points(fit.x, fit.y, size=4.5)]
        title = f"{name}: {description}"
        top.append(Panel(marks, xlim, (2, 14), title=title, xlabel="x", ylabel="y", height=190))
        residual_plot = panels.residual_panel(fit)
        residual_plot.title, residual_plot.xlim, residual_plot.ylim, residual_plot.height = (
            "",
            (4, 13),
            (-3.8, 3.8),
            170,
        )
        residual_plot.marks[-1].style["size"] = 4.5
        bottom.append(residual_plot)
    for panel in top[1:] + bottom[1:]:
        panel.ylabel = ""
    return show(top, bottom)


def what_is_normal(fit: Fit) -> FigureOrAxes:
    """Histograms of x, of y and of the residuals."""
    row = []
    for name, values in {"x": fit.x, "y": fit.y, "residual": fit.residuals}.items():
        xlim, is_data = limits(values), name != "residual"
        histogram = panels.make_histogram(values, xlim, "data" if is_data else "residual", 24)
        title = f"The values of {name}" if is_data else "The residuals"
        ylim = (0, 1.08 * histogram.y.max())
        row.append(Panel([histogram], xlim, ylim, title=title, xlabel=name, yticks={}, height=230))
    return show(row)


def residuals_and_qq(fit: Fit, name: str) -> FigureOrAxes:
    """The residual plot and the normal Q-Q plot of `fit`. `name` prefixes each title."""
    left, right = panels.residual_panel(fit), panels.qq_panel(fit.residuals)
    left.title, right.title = f"{name}: residuals", f"{name}: normal Q-Q plot"
    return show([left, right])
