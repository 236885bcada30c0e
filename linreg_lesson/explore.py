"""The explorables. Each works with no arguments; docs/extending.md shows how to write one."""

from .lessons.l01_mse_bias_variance.best_guess import best_guess
from .lessons.l02_least_squares.by_eye import by_eye
from .lessons.l02_least_squares.drag_line import drag_line
from .lessons.l03_estimating_equations.balances import balances
from .lessons.l04_galton.height_strip import height_strip
from .lessons.l05_cuyahoga.transformations import transformations
from .lessons.l06_r_squared.sums_of_squares import sums_of_squares
from .lessons.l07_diagnostics.diagnose import diagnose
from .lessons.l07_diagnostics.influence import influence
from .lessons.l07_diagnostics.lineup import lineup
from .lessons.l08_likelihood.likelihood import likelihood
from .lessons.l09_inference.coverage import coverage
from .lessons.l09_inference.permutation import permutation_test
from .lessons.l09_inference.power import power
from .lessons.l09_inference.sampling import sampling
from .lessons.l10_house_prices.two_bands import two_bands
from .lessons.l11_multiple_regression.added_variable import added_variable
from .lessons.l11_multiple_regression.collinearity import collinearity
from .lessons.l12_gauss_markov_gls.beat_ols import beat_ols
from .lessons.l13_bias_variance_tradeoff.tradeoff import tradeoff
from .lessons.l14_your_own_data.own_data import own_data
from .lessons.l15_groups_and_interactions.group_lines import group_lines
from .lessons.l16_what_to_adjust_for.causal_paths import causal_paths
from .lessons.l16_what_to_adjust_for.selection import selection
from .lessons.l17_a_whole_analysis.ozone_scale import ozone_scale
from .lessons.l17_a_whole_analysis.ridge_path import ridge_path
from .widgets.base import Explorable
from .widgets.drag_points import drag_points
from .widgets.editable import MAX_POINTS, EditablePoints

__all__ = [
    "EditablePoints",
    "Explorable",
    "MAX_POINTS",
    "added_variable",
    "balances",
    "beat_ols",
    "best_guess",
    "by_eye",
    "causal_paths",
    "collinearity",
    "coverage",
    "diagnose",
    "drag_line",
    "drag_points",
    "group_lines",
    "height_strip",
    "influence",
    "likelihood",
    "lineup",
    "own_data",
    "ozone_scale",
    "permutation_test",
    "power",
    "ridge_path",
    "sampling",
    "selection",
    "sums_of_squares",
    "tradeoff",
    "transformations",
    "two_bands",
]
NAMES = [name for name in __all__ if name.islower()]
