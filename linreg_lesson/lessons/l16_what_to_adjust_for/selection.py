"""Selection on the sum of two uncorrelated scores, which induces a correlation."""

import ipywidgets
import numpy as np
from numpy.typing import NDArray

from linreg_lesson.panels import make_fit_line
from linreg_lesson.regression import Fit, ols
from linreg_lesson.scene import Panel, Scene, handle, line, number, points
from linreg_lesson.widgets.base import Explorable

N, MIN_CUTOFF, MAX_CUTOFF = 500, 40.0, 125.0
SCORE_LIMITS = (5.0, 95.0)


class Selection(Explorable):
    """Admit the applicants whose two unrelated scores add up to `cutoff` or more."""

    def __init__(self, cutoff: float = MIN_CUTOFF) -> None:
        if not MIN_CUTOFF <= cutoff <= MAX_CUTOFF:
            raise ValueError(
                f"cutoff must be from {MIN_CUTOFF:g} to {MAX_CUTOFF:g}, not {cutoff!r}."
            )
        self.cutoff = cutoff
        self.exam, interview = np.random.RandomState(3).normal(50, 11, (2, N))
        self.interview = 50 + ols(self.exam, interview).residuals  # zero sample correlation

    @property
    def admitted(self) -> NDArray[np.bool_]:
        return np.asarray(self.exam + self.interview >= self.cutoff)

    @property
    def fit(self) -> Fit:
        return ols(self.exam[self.admitted], self.interview[self.admitted])

    def move_cutoff(self, index: int, x: float, y: float) -> None:
        self.cutoff = min(max(x + y, MIN_CUTOFF), MAX_CUTOFF)

    def controls(self) -> list[ipywidgets.Widget]:
        return [self.slider("cutoff", "Cut-off", MIN_CUTOFF, MAX_CUTOFF, 0.5), self.reset_button()]

    def scene(self) -> Scene:
        fit, is_rejected, x_ends = self.fit, ~self.admitted, np.array(SCORE_LIMITS)
        rejected = self.exam[is_rejected], self.interview[is_rejected]
        marks = [
            points(*rejected, "muted", shape="cross", size=2.6, alpha=0.5, label="rejected"),
            points(fit.x, fit.y, size=3.2, alpha=0.7, label="admitted"),
            line(x_ends, self.cutoff - x_ends, "guess", dashed=True, width=2, label="cut-off"),
            make_fit_line(fit, SCORE_LIMITS, width=3.5, label="fit to the admitted"),
            handle(self.cutoff / 2, self.cutoff / 2, self.move_cutoff),
        ]
        title = f"Admit those with a total of {self.cutoff:.1f} or more"
        panel = Panel(marks, SCORE_LIMITS, SCORE_LIMITS, title=title, height=360)
        panel.xlabel, panel.ylabel = "exam score", "interview score"
        readouts = {
            "Admitted": f"{fit.n} of {N}",
            "Slope among all": number(ols(self.exam, self.interview).slope, 2),
            "Slope among the admitted": number(fit.slope, 2),
        }
        return Scene([[panel]], readouts)


selection = Selection
