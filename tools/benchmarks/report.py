"""Format benchmark results as the Markdown tables of docs/performance.md."""

from typing import NotRequired, TypedDict

RATE_UNIT = "/s"  # the only unit in which a larger value is better


class Row(TypedDict):
    """One measurement. `peer` is a measured value, never a target or a limit."""

    label: str
    ours: float
    unit: str
    peer: NotRequired[float]
    peer_name: NotRequired[str]
    target: NotRequired[float | None]  # the minimum ratio to `peer`
    absolute_target: NotRequired[float]  # in `unit`: the minimum for a rate, else the maximum


def format_quantity(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def format_header(suite: str) -> str:
    title = suite.capitalize().replace(".", ": ")
    return f"| {title} | Ours | Peer | Ratio | Target |\n|---|--:|--:|--:|---|"


def format_row(row: Row) -> str:
    """Return `row` as a table line. A ratio above 1 means that ours is better than the peer."""
    ours, unit = row["ours"], row["unit"]
    is_rate = unit == RATE_UNIT
    peer_cell = ratio_cell = ""
    targets = []
    if (peer := row.get("peer")) is not None:
        ratio = ours / max(peer, 1e-9) if is_rate else peer / ours
        peer_cell = f"{format_quantity(peer, unit)} ({row['peer_name']})"
        ratio_cell = f"{ratio:.2f}×"
        if (minimum_ratio := row.get("target")) is not None:
            targets.append((f"{minimum_ratio:.2g}×", ratio >= minimum_ratio))
    if (bound := row.get("absolute_target")) is not None:
        relation, is_met = ("at least", ours >= bound) if is_rate else ("at most", ours <= bound)
        targets.append((f"{relation} {format_quantity(bound, unit)}", is_met))
    target_cell = "; ".join(f"{text}: {'met' if is_met else 'missed'}" for text, is_met in targets)
    cells = row["label"], format_quantity(ours, unit), peer_cell, ratio_cell, target_cell
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)
