"""Still figures: those from `figures` suit any data, and the rest belong to one lesson each."""

from .figures import acf, curves, diagnostics, histogram, qq, residuals, scatter, show
from .lessons.l00_start_here.figures import correlation_gallery, normal_bell
from .lessons.l02_least_squares.figures import assumption_gallery
from .lessons.l05_cuyahoga.figures import causal_diagram, river_extrapolation, river_record
from .lessons.l06_r_squared.figures import pythagoras, r2_by_spread, r2_gallery
from .lessons.l07_diagnostics.figures import anscombe_quartet, residuals_and_qq, what_is_normal
from .lessons.l09_inference.figures import p_value_tails, plot_rejection_regions, study_intervals
from .lessons.l11_multiple_regression.figures import projection
from .lessons.l12_gauss_markov_gls.figures import unbiased_line
from .lessons.l15_groups_and_interactions.figures import coded_groups, gap_at_zero, two_groups
from .lessons.l16_what_to_adjust_for.figures import three_roles

__all__ = [
    "acf",
    "anscombe_quartet",
    "assumption_gallery",
    "causal_diagram",
    "coded_groups",
    "correlation_gallery",
    "curves",
    "diagnostics",
    "gap_at_zero",
    "histogram",
    "normal_bell",
    "p_value_tails",
    "plot_rejection_regions",
    "projection",
    "pythagoras",
    "qq",
    "r2_by_spread",
    "r2_gallery",
    "residuals",
    "residuals_and_qq",
    "river_extrapolation",
    "river_record",
    "scatter",
    "show",
    "study_intervals",
    "three_roles",
    "two_groups",
    "unbiased_line",
    "what_is_normal",
]
