"""Logistic regression with a prior and bounds, which the usual libraries do not offer together."""

import numpy as np

from .matrices import Array

Bounds = tuple[Array | float, Array | float]

_MOST_STEPS = 50
_SETTLED = 0.01  # a fall in the loss, in nats


def probability(log_odds: Array) -> Array:
    return np.exp(-np.logaddexp(0, -log_odds))


def fit_logistic(values: Array, truth: Array, emphasis: Array, prior: Array, strength: float, bounds: Bounds) -> Array:
    """By Newton's method. The weights are pulled towards `prior`, and stay within their bounds."""
    from scipy.optimize import lsq_linear  # slow to import, and classifying does not need it

    lowest, highest = bounds
    emphasis = emphasis / emphasis.mean()
    values = values.astype(np.float32, copy=False)  # or every product would first copy them all to doubles

    def loss_and_chances(weights: Array) -> tuple[float, Array]:
        log_odds, drift = (values @ weights.astype(np.float32)).astype(float), weights - prior
        softplus = np.logaddexp(0, log_odds)
        return float(emphasis @ (softplus - truth * log_odds) + strength / 2 * drift @ drift), np.exp(
            log_odds - softplus
        )

    weights = prior
    loss, chances = loss_and_chances(weights)
    for _ in range(_MOST_STEPS):
        slope = (emphasis * (chances - truth)).astype(np.float32) @ values + strength * (weights - prior)
        scaled = values * np.sqrt(emphasis * chances * (1 - chances)).astype(np.float32)[:, None]
        curvatures, axes = np.linalg.eigh((scaled.T @ scaled).astype(float))
        root = np.sqrt(np.maximum(curvatures, 0) + strength)
        step = lsq_linear((axes * root).T, -(slope @ axes) / root, (lowest - weights, highest - weights), "bvls").x
        while (tried := loss_and_chances(weights + step))[0] > loss + _SETTLED:
            step /= 2
        weights, fall, (loss, chances) = weights + step, loss - tried[0], tried
        if fall < _SETTLED:
            break
    return weights
