"""Explorable: the two estimating equations, drawn as balances loaded with the residuals."""

import ipywidgets
import numpy as np

from linreg_lesson.notation import format_equation
from linreg_lesson.panels import make_fit_line, make_residual_marks
from linreg_lesson.scene import (
    Array,
    Mark,
    Panel,
    Scene,
    area,
    bars,
    line,
    number,
    points,
    segments,
    text,
)

from ..l02_least_squares.line_fitting import LineFittingExplorable

PIVOT_Y, BASE_Y = 0.62, -1.0
SIDE_LABELS = ("below", "above")
EXACT_TOLERANCE = 1e-9
NEAR_TOLERANCE = 0.008  # fraction of panel height: the precision of a drag or an arrow key


class Balances(LineFittingExplorable):
    """Lift and turn a line until both balances are level: Σe = 0 and Σxe = 0.

    `w.line.intercept`, `w.line.slope` and `w.residuals` are live.
    """

    def controls(self) -> list[ipywidgets.Widget]:
        return [
            self.button("Lift to level 1", self.solve_first_equation),
            self.button("Turn to level 2", self.solve_second_equation),
            self.reset_button("line"),
        ]

    def solve_first_equation(self) -> None:
        self.line.height += float(self.residuals.mean())

    def solve_second_equation(self) -> None:
        self.line.slope += float(np.mean(self.x * self.residuals) / self.x.var())

    def scene(self) -> Scene:
        x, e, span = self.x, self.residuals, self.line.ylim[1] - self.line.ylim[0]
        # Each imbalance as a fraction of the panel's height, so that it is unit-free.
        first, second = e.mean() / span, np.mean(x * e) / (x.std() * span)
        background = make_residual_marks(x, self.y, self.y - e, "segments")
        if (max_imbalance := max(abs(first), abs(second))) < NEAR_TOLERANCE:
            background.append(make_fit_line(self.fit, self.line.xlim, width=7, alpha=0.6))
            corner = self.line.xlim[0], self.line.ylim[1]
            status = (
                "In balance: least squares"
                if max_imbalance < EXACT_TOLERANCE
                else "Nearly in balance"
            )
            background.append(text(*corner, status, "fit", "se"))
        # Where x < 0, xe and e have opposite signs, so "below" and "above" do not apply.
        side_labels = SIDE_LABELS if x.min() >= 0 else ("xe < 0", "xe > 0")
        row = [
            self.make_data_panel(background, "Level both balances", 1.6),
            _make_balance_panel(
                _make_pan_marks(e / span, _compute_tilt(first)),
                first,
                "1. Residuals: Σe",
                SIDE_LABELS,
            ),
            _make_balance_panel(
                _make_lever_marks(x, e / span, _compute_tilt(second)),
                second,
                "2. Residuals × x: Σxe",
                side_labels,
            ),
        ]
        readouts = {
            "Your line": format_equation(self.line.intercept, self.line.slope),
            "Σe": _format_sum(e.sum(), first),
            "Σxe": _format_sum(np.sum(x * e), second),
            "SSE": number(np.sum(e**2)),
        }
        return Scene([row], readouts)


def _format_sum(value: float, imbalance: float) -> str:
    """Format `value`, as zero only if `imbalance` is within `EXACT_TOLERANCE`."""
    if abs(imbalance) < EXACT_TOLERANCE:
        return "0.00"
    return number(value, 2) if abs(value) >= 0.01 else number(value, digits=2)


def _compute_tilt(imbalance: float) -> float:
    """Return the beam's downward slope, which saturates at ±0.24 as `imbalance` grows."""
    return 0.24 * imbalance / (abs(imbalance) + 0.06)


def _make_pan_marks(e: Array, tilt: float) -> list[Mark]:
    """Return a beam and two pans: negative `e` stacked on the left, the rest on the right."""
    stacks = abs(e[e < 0]), e[e >= 0]
    scale = 0.72 / (0.03 * len(e) + max(stack.sum() for stack in stacks))
    marks, arc = [], np.linspace(0, np.pi, 16)
    for end, stack in zip((-0.8, 0.8), stacks, strict=True):
        hook_y = PIVOT_Y - tilt * end
        pan_y = hook_y - 1.08
        tops = pan_y + scale * stack.cumsum()
        marks += [
            line(end + np.array([-0.34, 0, 0.34]), (pan_y, hook_y, pan_y), "muted", width=1),
            bars(end - 0.1, tops - scale * stack, end + 0.1, tops, "residual", alpha=0.5, width=1),
            area(end + 0.36 * np.cos(arc), pan_y - 0.1 * np.sin(arc), "muted", alpha=0.9),
        ]
    return [*marks, line((-0.8, 0.8), PIVOT_Y + tilt * np.array([0.8, -0.8]), "ink", width=5)]


def _make_lever_marks(x: Array, e: Array, tilt: float) -> list[Mark]:
    """Return a beam with a bar of length ∝ |e| at a distance ∝ x from the pivot."""
    positions = 1.08 * np.sign(e) * x / abs(x).max()
    hook_y = PIVOT_Y - tilt * positions
    top, ends = hook_y - 0.3, np.array([-1.15, 1.15])
    bottom = top - 1.1 * abs(e) / (0.12 + abs(e).max())
    return [
        segments(positions, hook_y, positions, top, "muted", width=1),
        bars(positions - 0.04, bottom, positions + 0.04, top, "residual", alpha=0.5, width=1),
        line(ends, PIVOT_Y - tilt * ends, "ink", width=5),
        points(positions, hook_y, size=3.5),
    ]


def _make_balance_panel(
    beam_marks: list[Mark], imbalance: float, title: str, side_labels: tuple[str, str]
) -> Panel:
    """Return a panel of `beam_marks` on a stand, with a pointer that shows `imbalance`."""
    is_near = abs(imbalance) < NEAR_TOLERANCE
    status = (
        "level" if abs(imbalance) < EXACT_TOLERANCE else "almost level" if is_near else "not level"
    )
    stand_x = np.array([-0.34, -0.05, -0.025, 0.025, 0.05, 0.34])
    stand_y = (BASE_Y, BASE_Y + 0.1, PIVOT_Y, PIVOT_Y, BASE_Y + 0.1, BASE_Y)
    ticks = np.linspace(-0.26, 0.26, 5)
    marks = [
        area(stand_x, stand_y, "muted", alpha=0.55),
        segments(ticks, 0.98 - ticks**2 / 2, 1.1 * ticks, 1.04 - ticks**2 / 2, "muted"),
        line((0, _compute_tilt(imbalance)), (PIVOT_Y, 0.96), "fit" if is_near else "ink", width=2),
        *beam_marks,
        points(0, PIVOT_Y, "ink", size=6),
        text(0, 1.17, status, "fit" if is_near else "muted"),
        text(-0.8, BASE_Y, side_labels[0], "ink", "s"),
        text(0.8, BASE_Y, side_labels[1], "ink", "s"),
    ]
    return Panel(marks, (-1.25, 1.25), (-1.25, 1.25), title=title, xticks={}, yticks={})


balances = Balances
