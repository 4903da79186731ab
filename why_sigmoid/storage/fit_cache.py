"""Fitted coefficients in the disk cache, so that a repeat run does not import scikit-learn."""

import numpy as np

from analysis.types import Floats
from why_sigmoid.storage.cache import Cache

KEY_PREFIX = "fit-"
KEY_DIGITS = 32
"""The digest is truncated because Windows limits a path to 260 characters."""


class FitCache:
    """A `CoefficientStore` that neither reads nor writes the disk unless `is_enabled` is set."""

    def __init__(self, is_enabled: bool = True) -> None:
        self._cache = Cache(is_enabled)

    def load(self, key: str) -> Floats | None:
        cached_parts = self._cache.fetch(KEY_PREFIX + key[:KEY_DIGITS])
        return None if cached_parts is None else np.frombuffer(cached_parts[0], dtype=np.float64)

    def save(self, key: str, coefficients: Floats) -> None:
        self._cache.store(KEY_PREFIX + key[:KEY_DIGITS], [coefficients.tobytes()])
