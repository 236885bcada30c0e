"""Explorable: the lineup protocol, with one real residual plot among permuted ones."""

from functools import partial

import ipywidgets
import numpy as np

from linreg_lesson.regression import Fit, ols, ols_many
from linreg_lesson.scene import Array, Panel, Role, Scene, bars, hline, limits, points
from linreg_lesson.widgets.base import Explorable

from .faults import NO_FAULT, simulate_faulty_sample

LETTERS = "ABCDEFGH"
NO_SELECTION = "–"
# For each round: the fault, its strength from 0 to 1, and the explanation of the answer.
ROUNDS = (
    ("A curve", 0.6, "Its mean bends."),
    ("A fan", 0.8, "Its spread grows to the right."),
    (NO_FAULT, 1.0, "Nothing was wrong with it: whatever you saw was chance."),
    ("A fan", 0.5, "Its spread grows, but only a little."),
    ("A curve", 0.3, "Its mean bends, but only a little."),
)


class Lineup(Explorable):
    """One plot shows a fit's residuals. The others show them shuffled. Click the odd one out.

    fit: a fit of your own, from `ll.ols`. Without one, each round has new made-up data.
    """

    def __init__(self, fit: Fit | None = None) -> None:
        if fit is not None and (not isinstance(fit, Fit) or fit.df < 3 or fit.sse == 0):
            raise ValueError("A lineup needs a fit from ll.ols, with several residuals to shuffle.")
        if fit is not None and (fit.method != "OLS" or not fit.has_intercept):
            raise ValueError("A lineup needs an ordinary fit with an intercept: use ll.ols(x, y).")
        if fit is not None and not fit.names:
            raise ValueError("A lineup needs a fit with at least one predictor.")
        self._user_fit, self.round, self._n = fit, 0, 50
        self.outcomes: list[bool] = []  # whether each selection was correct
        self.start_round()

    def start_round(self) -> None:
        self.round += 1
        self._rng = np.random.RandomState(self.round)
        self._generate_lineup()

    @property
    def n(self) -> int:
        """The size of the simulated sample. Setting it generates a new lineup."""
        return self._n

    @n.setter
    def n(self, count: int) -> None:
        self._n = count
        self._generate_lineup()

    def _generate_lineup(self) -> None:
        fault, strength, self._explanation = ROUNDS[(self.round - 1) % len(ROUNDS)]
        rng, fit = self._rng, self._user_fit
        if fit is None:
            z = rng.normal(size=self.n)
            x, y = simulate_faulty_sample(fault, z)
            _, baseline = simulate_faulty_sample(NO_FAULT, z)
            fit = ols(x, baseline + strength * (y - baseline))
        self.real = LETTERS[rng.randint(len(LETTERS))]
        samples = [
            fit.residuals if c == self.real else rng.permutation(fit.residuals) for c in LETTERS
        ]
        # Refit, so that permuted residuals are orthogonal to x, as the real ones are.
        self.residuals = ols_many(fit.x.reshape(1, fit.n, -1), samples).residuals
        self.fitted, self._selection = fit.fitted, NO_SELECTION

    @property
    def selection(self) -> str:
        return self._selection

    @selection.setter
    def selection(self, letter: str) -> None:
        # The first selection reveals the answer, so later ones are ignored.
        if self._selection == NO_SELECTION and letter != NO_SELECTION:
            self._selection = letter
            self.outcomes.append(letter == self.real)

    def _select_panel(self, letter: str, x: float, y: float) -> None:
        self.selection = letter

    def controls(self) -> list[ipywidgets.Widget]:
        dropdown = self.choice("selection", "Your pick", [NO_SELECTION, *LETTERS])
        size_slider = (
            [self.steps("n", "Points", (15, 25, 50, 100, 200))] if self._user_fit is None else []
        )
        return [*size_slider, dropdown, self.button("Next round", self.start_round)]

    def scene(self) -> Scene:
        panels = [self._make_panel(*pair) for pair in zip(LETTERS, self.residuals, strict=True)]
        score = f"{sum(self.outcomes)} of {len(self.outcomes)}"
        readouts = {"Round": str(self.round), "Found": score}
        if self.selection == NO_SELECTION:
            readouts["To play"] = "click the plot that differs from the rest"
        else:
            readouts["Answer"] = (
                f"{self.real}. {self._explanation if self._user_fit is None else ''}".strip()
            )
        return Scene([panels[:4], panels[4:]], readouts)

    def _make_panel(self, letter: str, residuals: Array) -> Panel:
        role: Role = "residual"
        title = letter
        if self.selection != NO_SELECTION:
            role = "residual" if letter == self.real else "muted"
            title += ": real" if letter == self.real else ": shuffled"
            title += " (your pick)" if letter == self.selection else ""
        y_max = 1.1 * float(abs(self.residuals).max())
        size = 3 if len(residuals) <= 300 else 1.5
        left, right = limits(self.fitted)
        background = bars(left, -y_max, right, y_max, "muted", alpha=0.07)
        return Panel(
            [background, hline(0, "fit"), points(self.fitted, residuals, role, size=size)],
            (left, right),
            (-y_max, y_max),
            title=title,
            xticks={},
            yticks={},
            height=160,
            add=partial(self._select_panel, letter),
        )


lineup = Lineup
