"""The figures of the Cuyahoga lesson."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from linreg_lesson.figures import FigureOrAxes, show
from linreg_lesson.scene import Mark, Panel, Role, area, band, hline, limits, line, points, text

if TYPE_CHECKING:
    import pandas as pd

FLOW_LABEL, SOLIDS_LABEL = "discharge D (m³/s)", "dissolved solids S (mg/L)"
NODE_RADIUS = 24


def river_record(river: "pd.DataFrame") -> FigureOrAxes:
    """Discharge and dissolved solids against the date."""
    dates, name = river["date"].dt, river.attrs["name"]
    year = dates.year + (dates.day_of_year - 1) / 365.25
    row = []
    for column, label, quantity in (
        ("discharge_cms", FLOW_LABEL, "flow"),
        ("tds_mgL", SOLIDS_LABEL, "solids"),
    ):
        values, title = river[column], f"{name}: {quantity}, sample by sample"
        panel = Panel([points(year, values)], limits(year), (0, 1.08 * values.max()), title=title)
        panel.xlabel, panel.ylabel = "year", label
        panel.xticks = {float(start): str(start) for start in range(1970, 1974)}
        row.append(panel)
    return show(row)


def causal_diagram(season: bool = False) -> FigureOrAxes:
    """D → S ← U. With `season`, a common cause of D and U as well."""
    # A data unit is about a pixel, but less on a narrow screen, so nodes are sized in pixels.
    flow, solids, noise, confounder = 80 + 60j, 306 + 60j, 532 + 60j, 306 + 190j
    marks = [*_make_arrow(flow, solids), *_make_arrow(noise, solids)]
    nodes: list[tuple[complex, str, str, Role]] = [
        (flow, "D", "discharge", "data"),
        (solids, "S", "solids", "data"),
        (noise, "U", "all else", "residual"),
    ]
    for position, letter, caption, role in nodes:
        marks += [
            *_make_node(position, letter, role),
            text(position.real, position.imag - NODE_RADIUS, caption, place="s"),
        ]
    title, top = "Flow affects the solids, and so does much that we did not measure", 110
    if season:
        marks += [*_make_arrow(confounder, flow, "guess"), *_make_arrow(confounder, noise, "guess")]
        marks += _make_node(confounder, "season", "guess", 30)
        title, top = "A common cause links D to S by a second route", 230
    return show(
        [Panel(marks, (0, 612), (0, top), title=title, xticks={}, yticks={}, height=top + 12)]
    )


def _make_node(
    position: complex, label: str, role: Role, radius: float = NODE_RADIUS
) -> list[Mark]:
    ring = points(position.real, position.imag, role, shape="ring", size=radius)
    return [ring, text(position.real, position.imag, label)]


def _make_arrow(start: complex, end: complex, role: Role = "ink") -> list[Mark]:
    """Return an arrow between two nodes. Multiplying by the complex `direction` rotates it."""
    direction = (end - start) / abs(end - start)
    tip = end - 2 * NODE_RADIUS * direction
    shaft = np.array([start + 2 * NODE_RADIUS * direction, tip - 10 * direction])
    head = tip + direction * np.array([0, -14 + 6j, -14 - 6j])
    return [line(shaft.real, shaft.imag, role, width=2), area(head.real, head.imag, role, alpha=1)]


def river_extrapolation(
    river: "pd.DataFrame", flows: ArrayLike, predictions: Mapping[str, ArrayLike]
) -> FigureOrAxes:
    """The samples, with two models' predictions {label: solids} at `flows` far beyond them."""
    flow, solids, ylim = river["discharge_cms"], river["tds_mgL"], (-120.0, 800.0)
    marks = [
        band((flow.min(), flow.max()), *ylim, "muted", alpha=0.14, label="flows sampled"),
        hline(0, "ink", width=1),
        points(flow, solids, size=3),
    ]
    roles: tuple[Role, Role] = ("fit", "guess")
    for (label, predicted), role in zip(predictions.items(), roles, strict=True):
        marks.append(line(flows, predicted, role, label=label, dashed=role == "guess"))
    title = f"{river.attrs['name']}: two models agree only where there are samples"
    xlim = limits(flows, pad=0.02)
    return show(
        [Panel(marks, xlim, ylim, title=title, xlabel=FLOW_LABEL, ylabel=SOLIDS_LABEL, height=320)]
    )
