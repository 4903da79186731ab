import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import pdist

from tests.support.datasets import DATASET_GENERATORS, format_seed_id
from tests.support.oracle import REALISTIC_SEEDS, get_findings
from why_sigmoid.chart.dot_plot import compute_dot_plot, count_rows_outside

CHART_WIDTH = 1500


@pytest.mark.parametrize("max_height", [40, 150])
@pytest.mark.parametrize(
    "seed", [*range(3 * len(DATASET_GENERATORS)), *REALISTIC_SEEDS[:44]], ids=format_seed_id
)
def test_dot_plot_includes_every_row_without_overlap(seed, max_height):
    dataset = get_findings(seed).dataset
    x_min, x_max = dataset.inlier_range
    pixels_per_x_unit = CHART_WIDTH / (x_max - x_min)
    dot_plot = compute_dot_plot(dataset, pixels_per_x_unit, max_height)
    class_x = [np.sort(dataset.x[dataset.y == label]) for label in (0, 1)]
    assert count_rows_outside(dataset, x_min, x_max) == (
        (dataset.x < x_min).sum(),
        (dataset.x > x_max).sum(),
    )
    assert max(layout.height.max() for layout in dot_plot.classes) <= max_height + 1e-9
    if dot_plot.pitch is None:
        height_per_row = sum(layout.height.sum() for layout in dot_plot.classes) / len(dataset)
        for layout, x in zip(dot_plot.classes, class_x, strict=True):
            nearest_bin = np.abs(x[:, None] - layout.plotted_x).argmin(axis=1)
            assert layout.x.tolist() == [
                np.quantile(x[nearest_bin == index], 0.5, method="lower")
                for index in range(len(layout.x))
            ]
            assert layout.height / height_per_row == approx(
                np.bincount(nearest_bin, minlength=len(layout.x))
            )
            assert (np.diff(layout.plotted_x) > 0.999 * dot_plot.bin_width).all()
        return
    min_x_spacing = np.diff(np.unique(dataset.x)).min()
    for layout, x in zip(dot_plot.classes, class_x, strict=True):
        assert np.array_equal(layout.x, x)
        assert np.abs(layout.plotted_x - x).max() <= max(
            1.5 * dot_plot.bin_width, min_x_spacing / 2
        )
        marker_centres = np.column_stack(
            [(layout.plotted_x - x_min) * pixels_per_x_unit, layout.height]
        )
        assert (pdist(marker_centres[(x_min <= x) & (x <= x_max)]) > 0.999 * dot_plot.pitch).all()
