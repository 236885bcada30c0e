"""Samples from one true line, each with at most one departure from the standard model."""

import numpy as np

from linreg_lesson.scene import Array

INTERCEPT, SLOPE = 2.0, 0.6
RHO = 0.76  # the lag-1 autocorrelation of Lake Huron's residuals
NO_FAULT = "Nothing wrong"
FAULTS = (
    NO_FAULT,
    "A curve",
    "A fan",
    "Skewed noise",
    "Heavy tails",
    "Two clumps of x",
    "Correlated noise",
    "An outlier",
    "A bad far point",
)


def compute_true_mean(x: Array) -> Array:
    return INTERCEPT + SLOPE * x


def simulate_faulty_sample(fault: str, z: Array) -> tuple[Array, Array]:
    """Return x and y with `fault`, from independent standard normal `z`, one sample per row.

    A fault in the noise leaves its mean at 0 and its average variance at 1.
    """
    n = z.shape[-1]
    x, noise = np.linspace(0.5, 9.5, n), z.copy()
    if fault == "A curve":
        # The term is symmetric in x, so the true line is still the best linear predictor.
        quadratic = (x - 5) ** 2
        noise += 0.22 * (quadratic - quadratic.mean())
    elif fault == "A fan":
        sd = 8 + x**2
        noise *= sd / np.sqrt(np.mean(sd**2))
    elif fault == "Skewed noise":
        noise = (np.exp(z - 0.5) - 1) / np.sqrt(np.e - 1)
    elif fault == "Heavy tails":
        noise = np.sinh(z) / np.sqrt((np.e**2 - 1) / 2)
    elif fault == "Two clumps of x":
        x = 0.3 * x + np.where(x < 5, 0.4, 6.6)
    elif fault == "Correlated noise":
        for t in range(1, n):
            noise[..., t] = RHO * noise[..., t - 1] + np.sqrt(1 - RHO**2) * z[..., t]
    elif fault == "An outlier":
        noise[..., n // 2] += 6
    elif fault == "A bad far point":
        x[:-1] *= 0.5
        noise[..., -1] -= 7
    elif fault != NO_FAULT:
        raise ValueError(f"The fault must be one of {FAULTS}, not {fault!r}.")
    return x, compute_true_mean(x) + noise
