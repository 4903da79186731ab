"""Parameter sweeps, of which the default test run covers a sample."""

import pytest


def build_sweep_parameters(values, default_values):
    """Return a pytest parameter for each of `values`, marked `thorough` unless it is one of
    `default_values`.
    """
    return [
        pytest.param(value, marks=() if value in default_values else pytest.mark.thorough)
        for value in values
    ]
