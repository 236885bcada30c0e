"""Causal diagrams of X, Y and Z. Points are complex numbers, in a square 100 units wide."""

import numpy as np

from linreg_lesson.scene import Mark, Panel, Role, area, line, text

NODES = {"X": 13 + 25j, "Y": 87 + 25j, "Z": 50 + 80j}
RADIUS = 7.5
# role of Z: (its label, the edges X–Y, X–Z and Z–Y). The edge "ZX" runs from Z to X.
SCENARIOS = {
    "confounder": ("motivation", ("XY", "ZX", "ZY")),
    "mediator": ("practice", ("XY", "XZ", "ZY")),
    "collider": ("award", ("XY", "XZ", "YZ")),
}


def make_arrow(edge: str, role: Role = "ink", width: float = 2, dashed: bool = False) -> list[Mark]:
    start, end = (NODES[node] for node in edge)
    direction = (end - start) / abs(end - start)
    tip = end - (RADIUS + 2) * direction
    shaft = np.array([start + (RADIUS + 2) * direction, tip - 5 * direction])
    head = tip + direction * np.array([0, -6 + 2.8j, -6 - 2.8j])
    return [
        line(shaft.real, shaft.imag, role, width=width, dashed=dashed),
        area(head.real, head.imag, role, alpha=1),
    ]


def make_diagram_panel(z_name: str, arrows: list[Mark], title: str, height: int) -> Panel:
    """Return a panel of the three nodes, with Z labelled `z_name`, under the `arrows` marks."""
    marks, circle = [], RADIUS * np.exp(1j * np.linspace(0, 2 * np.pi, 48))
    for (node, centre), name in zip(NODES.items(), ("tutoring", "score", z_name), strict=True):
        outline, label_direction = centre + circle, 1 if node == "Z" else -1
        marks += [
            area(outline.real, outline.imag, "residual" if node == "Z" else "data", width=2),
            text(centre.real, centre.imag, node),
            text(centre.real, centre.imag + label_direction * (RADIUS + 7), name),
        ]
    axis_limits = (0, 100)
    return Panel(
        [*marks, *arrows],
        axis_limits,
        axis_limits,
        title=title,
        xticks={},
        yticks={},
        height=height,
        square=True,
    )
