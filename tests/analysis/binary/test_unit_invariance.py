"""Scores and claims are invariant under an affine change of the feature's unit."""

import math
from fractions import Fraction

import pytest
from pytest import approx

from analysis.binary.findings import BinaryFindings
from analysis.kinds import BINARY_KIND
from tests.support.datasets import (
    DATASET_GENERATORS,
    OUTLIER_STYLES,
    build_lesson,
    format_seed_id,
    generate_barely_overlapping,
    generate_huge_x,
    generate_tiny_x,
)
from tests.support.oracle import get_findings, to_fraction
from tests.support.script_oracle.cases import CORE_CLAIM_NAMES
from tests.support.sweeps import build_sweep_parameters

ROUNDING_DEPENDENT_CLAIMS = {
    "probes_below_0",
    "probes_above_1",
    "starts_quietly",
    "relapses",
    *("far_line_is_flat", "far_is_flatter", "far_calls_all_alike"),
    *("farther_is_possible", "asks_farther", "far_spares_sigmoid", "probes_outside"),
    *(name for name in CORE_CLAIM_NAMES if name.startswith("shares_") or name == "has_slices"),
}
"""Claims about x values that are rounded, and therefore depend on the unit."""
SEEDS = [
    seed
    for seed in range(len(DATASET_GENERATORS) * len(OUTLIER_STYLES))
    if DATASET_GENERATORS[seed % len(DATASET_GENERATORS)] not in (generate_huge_x, generate_tiny_x)
]


def convert_units(findings, scale_factor, x_offset, with_outlier=True):
    def convert_values(x_values):
        return [
            float(to_fraction(x_value) * Fraction(scale_factor) + x_offset) for x_value in x_values
        ]

    outlier_keys = (
        {"x": convert_values(findings.outlier.x), "label": findings.outlier.label}
        if with_outlier
        else {}
    )
    rows = findings.dataset if with_outlier else findings.lesson.columns
    # Inferred limits, such as 0 or the ends of a rating scale, depend on the unit, so
    # the range is converted too.
    valid_range = [
        convert_values([range_bound])[0] if math.isfinite(range_bound) else range_bound
        for range_bound in findings.valid_range
    ]
    data_keys = {"table": "", "range": valid_range}
    return BinaryFindings(
        build_lesson(convert_values(rows.x), rows.y, outlier=outlier_keys, data=data_keys)
    )


def collect_scores_and_claims(findings, excluded_claims=()):
    claims = BINARY_KIND.build_claims(findings)
    fits = (
        findings.fits.without_outlier,
        findings.fits.with_outlier,
        findings.fits.with_flipped_outlier,
    )
    confusion_matrices = [
        (model_fits.linear_confusion, model_fits.logistic_confusion) for model_fits in fits
    ]
    return confusion_matrices, {
        name: claims[name] for name in set(CORE_CLAIM_NAMES) - set(excluded_claims)
    }


@pytest.mark.parametrize("seed", build_sweep_parameters(SEEDS, SEEDS[:35]), ids=format_seed_id)
def test_scores_and_claims_are_unit_invariant(seed):
    findings = convert_units(get_findings(seed), 1, 0)
    unit_conversions = [("1e-9", 0), ("1e9", 0), ("2.54", 0), ("1.8", 32), (1, 10**9)]
    if DATASET_GENERATORS[seed % len(DATASET_GENERATORS)] is generate_barely_overlapping:
        # Its overlap is below the floating-point resolution near 1e9.
        unit_conversions.pop()
    scale_factor, x_offset = unit_conversions[seed % len(unit_conversions)]
    converted_findings = convert_units(findings, scale_factor, x_offset)
    expected = collect_scores_and_claims(findings, ROUNDING_DEPENDENT_CLAIMS)
    assert collect_scores_and_claims(converted_findings, ROUNDING_DEPENDENT_CLAIMS) == expected
    for model_name in "linear", "logistic":
        original_boundary, converted_boundary = (
            getattr(variant_findings.fits.with_outlier, model_name).boundary
            for variant_findings in (findings, converted_findings)
        )
        if original_boundary is not None:
            assert (converted_boundary - x_offset) / float(scale_factor) == approx(
                original_boundary, rel=1e-4, abs=1e-4
            )


@pytest.mark.parametrize("scale_factor", build_sweep_parameters(["1e-9", "1e3", "1e9"], ["1e-9"]))
@pytest.mark.parametrize(
    "seed", [seed for seed in SEEDS if not seed % len(OUTLIER_STYLES)], ids=format_seed_id
)
def test_rounded_values_are_invariant_under_powers_of_ten(seed, scale_factor):
    findings = convert_units(get_findings(seed), 1, 0, with_outlier=False)
    converted_findings = convert_units(findings, scale_factor, 0, with_outlier=False)
    assert converted_findings.outlier.x / float(scale_factor) == approx(findings.outlier.x)
    expected = collect_scores_and_claims(findings, ["typo_is_whole"])
    assert collect_scores_and_claims(converted_findings, ["typo_is_whole"]) == expected
