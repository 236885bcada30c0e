"""Formats proportions, with enough decimals that only exact values display as 0 or 1."""

from ..notation import number

ROUNDOFF_TOLERANCE = 1e-9  # a value this close to 0 or 1 counts as exact


def share(value: float, decimals: int = 2) -> str:
    """Format a proportion such as R². 0.9996 gets four decimals even if `decimals` is smaller."""
    return number(value, _count_required_decimals(value, decimals))


def percent(value: float, decimals: int = 0) -> str:
    """Format a proportion as a percentage, by the same rule: 2,024 of 2,025 is 99.95%."""
    return number(100 * value, _count_required_decimals(value, decimals + 2) - 2) + "%"


def _count_required_decimals(value: float, decimals: int) -> int:
    distance = min(abs(value), abs(1 - value))
    while ROUNDOFF_TOLERANCE < distance <= 0.500001 * 10.0**-decimals:
        decimals += 1
    return decimals
