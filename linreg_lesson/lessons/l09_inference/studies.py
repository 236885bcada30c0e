"""The Galton studies and the t-test that both exercise modules of lesson 09 use."""

from linreg_lesson.datasets import galton
from linreg_lesson.regression import Fit, ols


def fit_study(parent: str, family_count: int) -> Fit:
    """Fit son's height on the `parent` column, for the first `family_count` shuffled families."""
    families = galton().sample(frac=1, random_state=11).drop_duplicates("family")
    return ols(parent, "son", data=families.head(family_count))


def compute_lower_tail(fit: Fit, null_slope: float, df: float | None = None) -> float:
    """Return P(T ≤ t) for a test of `null_slope`. `df` defaults to `fit.df`."""
    from scipy.special import stdtr

    return float(stdtr(df or fit.df, (fit.slope - null_slope) / fit.stderr[1]))
