"""A causal diagram with adjustable edge strengths, and the estimates from simulated studies."""

import ipywidgets
import numpy as np

from linreg_lesson.panels import make_histogram
from linreg_lesson.regression import ols_many
from linreg_lesson.scene import Array, Panel, Scene, handle, limits, line, number, text, vline
from linreg_lesson.widgets.base import Explorable

from .diagram import NODES, SCENARIOS, make_arrow, make_diagram_panel

N, STUDY_COUNT = 100, 300
# An edge's handle is at MIDPOINTS + strength * UNIT_OFFSETS.
_STARTS, _ENDS = (np.array([NODES[node] for node in nodes]) for nodes in ("XXZ", "YZY"))
MIDPOINTS, UNIT_OFFSETS = (_STARTS + _ENDS) / 2, 0.22 * (_ENDS - _STARTS)
LABEL_OFFSETS = (-8j, -10 + 4j, 10 + 4j)


class CausalPaths(Explorable):
    """Set the arrows among tutoring X, score Y and a third variable Z, and estimate X's effect.

    role: Z is a "confounder", a "mediator" or a "collider". adjust: put Z in the regression.
    randomise: assign X by lottery. Each variable is the sum of its causes and noise of SD 1.
    """

    def __init__(
        self, role: str = "confounder", adjust: bool = False, randomise: bool = False
    ) -> None:
        if role not in SCENARIOS:
            raise ValueError(f"role must be one of {list(SCENARIOS)}, not {role!r}.")
        self.role, self.adjust, self.randomise = role, adjust, randomise
        self.positions = np.array([0.3, 0.8, 0.8])  # of the handles on X–Y, X–Z and Z–Y
        self._noise = np.random.RandomState(16).normal(size=(3, STUDY_COUNT, N))

    @property
    def strengths(self) -> dict[str, float]:
        """Each edge's strength, rounded to 0.1. `randomise` removes the edges into X."""
        pairs = zip(SCENARIOS[self.role][1], self.positions.round(1) + 0.0, strict=True)
        return {
            edge: strength for edge, strength in pairs if not (self.randomise and edge[1] == "X")
        }

    def _simulate_variables(self, noise: Array) -> dict[str, Array]:
        values = dict(zip("XYZ", noise, strict=True))
        order = {"confounder": "ZXY", "mediator": "XZY", "collider": "XYZ"}[self.role]
        for edge in sorted(self.strengths, key=lambda edge: order.index(edge[1])):
            values[edge[1]] = values[edge[1]] + self.strengths[edge] * values[edge[0]]
        return values

    @property
    def effect(self) -> float:
        """The total effect: the change in Y when an intervention adds 1 to X."""
        return float(self._simulate_variables(np.array([1.0, 0, 0]))["Y"])

    @property
    def estimates(self) -> Array:
        """The coefficient of X in each study."""
        x, y, z = self._simulate_variables(self._noise).values()
        return ols_many(np.stack([x, z] if self.adjust else [x], axis=-1), y).coef[:, 1]

    def move_strength(self, index: int, x: float, y: float) -> None:
        relative_position = (complex(x, y) - MIDPOINTS[index]) / UNIT_OFFSETS[index]
        self.positions[index] = min(max(relative_position.real, -1), 1)

    def controls(self) -> list[ipywidgets.Widget]:
        return [
            self.choice("role", "Z is a", list(SCENARIOS)),
            self.toggle("adjust", "Adjust for Z"),
            self.toggle("randomise", "Randomise X"),
            self.reset_button("positions"),
        ]

    def _make_graph_panel(self) -> Panel:
        (name, edges), marks = SCENARIOS[self.role], []
        for edge, label_position in zip(edges, MIDPOINTS + LABEL_OFFSETS, strict=True):
            strength = self.strengths.get(edge, 0.0)
            marks += make_arrow(
                edge, "ink" if strength else "muted", 1 + 4 * abs(strength), dashed=not strength
            )
            label = number(strength, 1) if edge in self.strengths else "cut"
            marks.append(text(label_position.real, label_position.imag, label))
        if self.adjust:
            box = NODES["Z"] + 9.5 * np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j, 1 + 1j])
            marks.append(line(box.real, box.imag, width=2))
        handle_points = MIDPOINTS + self.positions * UNIT_OFFSETS
        marks.append(handle(handle_points.real, handle_points.imag, self.move_strength, size=8))
        return make_diagram_panel(name, marks, "Slide a handle along its arrow", 340)

    def scene(self) -> Scene:
        estimates, effect = self.estimates, self.effect
        mean, xlim = float(estimates.mean()), limits([-0.6, 1.4], estimates, effect, pad=0.02)
        histogram = make_histogram(estimates, xlim, "fit", 50, alpha=0.6, label="estimates")
        estimates_panel = Panel(
            [histogram, vline(effect, "truth", width=3, label="true effect")],
            xlim,
            (0, max(6.0, 1.1 * histogram.y.max())),
            title=f"{STUDY_COUNT} studies fit Y ~ X{' + Z' if self.adjust else ''}",
            xlabel="coefficient of X",
            yticks={},
            share=1.1,
        )
        readouts = {"True effect of X": effect, "Mean estimate": mean, "Bias": mean - effect}
        return Scene(
            [[self._make_graph_panel(), estimates_panel]],
            {label: number(value, 2) for label, value in readouts.items()},
        )


causal_paths = CausalPaths
