"""Vectorised fits of a batch of samples, for simulations and the bootstrap."""

from collections.abc import Callable

import numpy as np

from .base import FitError, Floats, UserData, freeze_array
from .estimates import Estimates
from .inputs.columns import as_floats
from .inputs.limits import are_all_finite, check_enough_rows, check_size
from .inputs.naming import make_default_names
from .inputs.points import read_points
from .noise import NoiseCovariance, read_covariance
from .solver import Solution, solve

BLOCK_SIZE = 2**18  # values of y per block


class Fits(Estimates[Floats]):
    """m fitted models. Every quantity has the samples along its first axis."""

    def _convert_statistic(self, values: Floats) -> Floats:
        return freeze_array(values)

    def predict(self, x_new: UserData) -> Floats:
        """Every fit's ŷ at the same new points: a row for each sample."""
        return self._predict_points(read_points(x_new, self.names, [None] * len(self.names)))

    def __len__(self) -> int:
        return len(self.coef)

    def __repr__(self) -> str:
        return f"{len(self):,} fits, each of n = {self.n:,}"


def ols_many(x: UserData, ys: UserData, cov: UserData = None) -> Fits:
    """Fit each row of `ys` (m samples × n points), with an intercept.

    x is n values shared by all the samples, or m × n. With k predictors it is 1 × n × k (shared)
    or m × n × k. Given `cov`, as for `gls`, the fits are by generalised least squares.
    """
    x_values, responses = as_floats(x, "x"), as_floats(ys, "ys")
    if responses.ndim != 2 or not len(responses):
        raise FitError(
            f"ys must have a row for each sample, and it has shape {responses.shape}. "
            "For one sample, use ols."
        )
    m, n = responses.shape
    design = np.atleast_3d(x_values)
    if design.ndim != 3 or design.shape[:2] not in ((1, n), (m, n)):
        raise FitError(
            f"ys holds {m:,} samples of {n:,} points, so x must have shape ({n},) or ({m}, {n}), "
            f"or for k predictors (1, {n}, k) or ({m}, {n}, k). It has shape {x_values.shape}."
        )
    k = design.shape[2]
    check_size(m * n * (k + 1), k)
    check_enough_rows(n, k + 1)
    for name, values in (("x", x_values), ("ys", responses)):
        if not are_all_finite(values):
            index = np.unravel_index(abs(values).argmax(), values.shape)
            raise FitError(
                f"{name}[{', '.join(map(str, index))}] is {values[index]:g}. ols_many needs "
                "finite values in complete samples; ols can leave out a row that is missing."
            )
    noise = NoiseCovariance(n) if cov is None else read_covariance(cov, n)
    names = make_default_names("x", k)
    design = np.broadcast_to(design, (m, n, k))

    def solve_block(samples: slice) -> Solution:
        table = np.empty((k + 1, *responses[samples].shape))
        table[:k], table[k] = np.moveaxis(design[samples], 2, 0), responses[samples]
        return solve(table, noise, True, names)

    # Each block factors a full covariance again, so blocks need n samples to amortise it.
    step = max(BLOCK_SIZE // n, n if noise.factor is not None and noise.factor.ndim == 2 else 1)
    solution = solve_block(slice(None)) if m <= step else _solve_in_blocks(solve_block, m, step)
    return Fits(solution, noise, names, True)


def _solve_in_blocks(solve_block: Callable[[slice], Solution], m: int, step: int) -> Solution:
    """Solve `m` samples in blocks and merge the results, to bound peak memory."""
    merged_fields: dict[str, Floats] = {}
    for start in range(0, m, step):
        block = slice(start, start + step)
        try:
            solution = solve_block(block)
        except FitError:
            # Solve again from sample 0, so that the error reports the index in the whole batch.
            solution = solve_block(slice(block.stop))
        for name, values in vars(solution).items():
            if name != "orthogonal_x":
                if not start:
                    merged_fields[name] = np.empty((m, *np.shape(values)[1:]))
                merged_fields[name][block] = values
    return Solution(**merged_fields, orthogonal_x=np.empty(0))
