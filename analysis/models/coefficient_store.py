"""The interface through which fitted coefficients are reused between runs."""

from typing import Protocol

from analysis.types import Floats


class CoefficientStore(Protocol):
    """Flat coefficient arrays, keyed by a digest of a fit's inputs and parameters.

    A store must be picklable, because findings are sent to worker processes with their store.
    """

    def load(self, key: str) -> Floats | None:
        """Return the coefficients saved under `key`, or `None` if there are none."""

    def save(self, key: str, coefficients: Floats) -> None: ...


class NullStore:
    """A `CoefficientStore` that retains nothing."""

    def load(self, key: str) -> Floats | None:
        return None

    def save(self, key: str, coefficients: Floats) -> None:
        pass


NO_STORE: CoefficientStore = NullStore()
