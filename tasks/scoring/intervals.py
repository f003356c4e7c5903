"""How far a share that was measured on a few documents may be from the truth."""

import numpy as np
import numpy.typing as npt
from scipy.special import betaincinv


def share_interval(share: npt.ArrayLike, documents: npt.ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Jeffreys' 95% interval, stretched to hold the share itself where that is none or all."""
    hits = np.multiply(share, documents)
    low, high = (betaincinv(hits + 0.5, np.subtract(documents, hits) + 0.5, tail) for tail in (0.025, 0.975))
    return np.minimum(low, share), np.maximum(high, share)
