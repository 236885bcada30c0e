"""A panel is a pair of axes with marks; a scene is rows of panels with their readouts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

from .axes import Ticks, compute_ticks
from .marks import Mark

Limits = tuple[float, float]


@dataclass
class Panel:
    """Marks are drawn in order. A click on empty space calls `add(x, y)`."""

    marks: list[Mark]
    xlim: Limits
    ylim: Limits
    _: KW_ONLY
    title: str = ""
    xlabel: str = ""
    ylabel: str = ""
    xticks: Mapping[float, str] | None = None  # None: round numbers; empty: no axis
    yticks: Mapping[float, str] | None = None
    height: int = 300  # pixels, with the axes; a row is as tall as its tallest panel
    share: float = 1  # of the row's width
    square: bool = False  # a square plotting area, so that equal spans preserve angles
    add: Callable[[float, float], None] | None = None

    def __post_init__(self) -> None:
        for low, high in (self.xlim, self.ylim):
            if not 0 < high - low < float("inf"):
                raise ValueError(f"An axis must run from low to high, not from {low} to {high}.")

    def get_ticks(self) -> tuple[Ticks, Ticks]:
        """Return the (position, label) pairs of the x axis and of the y axis."""
        max_y_count = max(3, min(8, self.height // 40))
        return _resolve_ticks(self.xticks, self.xlim, 8), _resolve_ticks(
            self.yticks, self.ylim, max_y_count
        )


def _resolve_ticks(custom_ticks: Mapping[float, str] | None, span: Limits, max_count: int) -> Ticks:
    if custom_ticks is None:
        return compute_ticks(*span, max_count)
    return tuple(
        (position, label)
        for position, label in custom_ticks.items()
        if span[0] <= position <= span[1]
    )


@dataclass
class Scene:
    """The panels, readouts and message displayed for one state of an explorable."""

    rows: Sequence[Sequence[Panel]]
    readouts: Mapping[str, str] = field(default_factory=dict)  # label: value
    message: str = ""  # a warning or error, displayed below the readouts

    @property
    def panels(self) -> list[Panel]:
        return [panel for row in self.rows for panel in row]
