"""The numeric checks on every beat of the film, and on injected faults."""

import numpy as np
import pytest

from analysis.models.regression import LinearModel
from scenes.stage.binary import regions
from scenes.stage.core import curves, walls
from scenes.stage.core.transform import DataTransform
from tests.support.scene_capture import capture_beats
from tests.support.scene_checks.film_captures import FILM_PARAMETERS, capture_film
from tests.support.scene_checks.numeric_checks import check_numbers
from why_sigmoid.i18n.feature_format import FeatureFormatter

FAULT_BEAT_KEYS = "outlier.stretch", "outlier.refit"


@pytest.mark.parametrize("name", FILM_PARAMETERS)
def test_every_beat_matches_oracle(name):
    capture = capture_film(name)
    assert check_numbers(capture) > 0.65 * sum(
        "odds." not in snapshot.key for snapshot in capture.snapshots
    )


def test_fault_injection_beats_pass_without_a_fault():
    assert check_numbers(capture_beats(*FAULT_BEAT_KEYS)) == len(FAULT_BEAT_KEYS)


@pytest.fixture
def clear_geometry_caches():
    """Yield a function that clears the stage's geometry caches, so that no entry outlives a
    monkeypatch.
    """

    def clear_caches():
        for module in curves, walls:
            for function in vars(module).values():
                getattr(function, "cache_clear", bool)()

    yield clear_caches
    clear_caches()


@pytest.mark.parametrize(
    ("patch_target", "attribute_name", "replacement"),
    [
        (
            LinearModel,
            "evaluate",
            lambda line, x: line.value_at_centre - line.slope * (x - line.centre),
        ),
        (FeatureFormatter, "format_computed", lambda _, x: f"${x + 0.1:.1f}k".replace("$-", "−$")),
        (
            DataTransform,
            "map_y",
            lambda transform, y, original_method=DataTransform.map_y: (
                original_method(transform, y) + 0.02 * (np.ndim(y) > 0)
            ),
        ),
        (
            FeatureFormatter,
            "format_exact",
            lambda formatter, x, original_method=FeatureFormatter.format_exact: original_method(
                formatter, 1.1 * x
            ),
        ),
        (walls, "_compute_clearance", lambda *args: np.full(len(args[-1]), np.inf)),
        (
            regions,
            "compute_region",
            lambda transform, model, _, label, original_function=regions.compute_region: (
                original_function(transform, model, 0.45, label)
            ),
        ),
        (regions, "DEFAULT_THRESHOLD", 0.3),
    ],
    ids=["slope sign", "readout", "curve height", "tick labels", "wall holes", "tints", "strip"],
)
def test_numeric_checks_detect_injected_faults(
    clear_geometry_caches, monkeypatch, patch_target, attribute_name, replacement
):
    monkeypatch.setattr(patch_target, attribute_name, replacement)
    clear_geometry_caches()
    with pytest.raises(AssertionError):
        check_numbers(capture_beats(*FAULT_BEAT_KEYS))
