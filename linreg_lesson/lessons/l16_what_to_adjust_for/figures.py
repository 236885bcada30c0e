"""The three roles of a third variable, side by side."""

from linreg_lesson.figures import FigureOrAxes, show

from .diagram import SCENARIOS, make_arrow, make_diagram_panel


def three_roles() -> FigureOrAxes:
    """Plot Z as a confounder, a mediator and a collider."""
    panels = []
    for role, (name, edges) in SCENARIOS.items():
        marks = [mark for edge in edges for mark in make_arrow(edge)]
        panels.append(make_diagram_panel(name, marks, f"Z is a {role}", 270))
    return show(panels)
