from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from analysis.errors import InputError
from analysis.lessons.loading import create_lesson_from_frame, create_lesson_from_values

HOURS, PASSED = [1, 2, 4, 7], [False, True, False, True]


def read_arrays(x, y, **options):
    return create_lesson_from_values(x, y, {"data": options}).columns


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (HOURS, PASSED),
        (np.array(HOURS, dtype=np.float32), np.array(PASSED)),
        (np.array(HOURS).reshape(-1, 1), np.array([-1, 1, -1, 1])),
        (["1.000", "2.000", "4.000", "7.000"], np.array(["no", "Yes", "NO", "yes "])),
        (map(Decimal, HOURS), (0, 1.0, "0", np.int8(1))),
    ],
)
def test_read_arrays_accepts_lists_and_ndarrays(x, y):
    columns = read_arrays(x, y)
    assert (columns.x.tolist(), columns.y.tolist()) == (HOURS, PASSED)
    assert (columns.x_name, columns.y_name) == ("x", "y")


def test_missing_values_are_dropped_and_counted():
    x = np.ma.masked_equal([*HOURS, np.nan, -99, 5, 6], -99)
    columns = read_arrays(x, [*PASSED, True, True, None, np.nan])
    assert columns.x.tolist() == HOURS
    assert columns.dropped == {"with no value for x": 2, "with no label": 2}


@pytest.mark.parametrize("dtype", ["boolean", "category", "object", "string"])
def test_pandas_missing_values_are_dropped(dtype):
    x = pd.Series([*HOURS, pd.NA, 9], dtype="Int64")
    y = pd.Series([*PASSED, True, None], dtype=dtype)
    columns = read_arrays(x, y, positive="true")
    assert (columns.x.tolist(), columns.y.tolist()) == (HOURS, PASSED)
    assert columns.dropped == {"with no value for x": 1, "with no label": 1}


@pytest.mark.parametrize(
    ("x", "y", "expected_message"),
    [
        (HOURS, PASSED[:3], "x has 4 values and y has 3"),
        ([], [], "0 usable rows"),
        (np.ones((4, 2)), PASSED, "not one column"),
        ("1247", PASSED, "not one column"),
        (5, PASSED, "not one column"),
        ([1, 2, np.inf, 4], PASSED, "row 3.*infinite"),
        ([1, 2, 10**400, 4], PASSED, "row 3.*infinite"),
        ([1, "two", 3, 4], PASSED, "row 2.*not a number"),
        (HOURS, [1, 1, 1, 1], "only one class"),
    ],
)
def test_read_arrays_rejects_invalid_input(x, y, expected_message):
    with pytest.raises(InputError, match=expected_message):
        read_arrays(x, y)


FRAME = pd.DataFrame({"id": [9, 3, 5, 1], "hours": HOURS, "passed": PASSED}, index=[4, 3, 2, 1])


def test_series_require_equal_indexes():
    columns = read_arrays(FRAME.hours, FRAME.passed)
    assert (columns.x_name, columns.x.tolist(), columns.y.tolist()) == ("hours", HOURS, PASSED)
    with pytest.raises(InputError, match="different indexes"):
        read_arrays(FRAME.hours.sort_values(ascending=False), FRAME.passed)


@pytest.mark.parametrize("frame", [FRAME, FRAME.to_dict("list")])
def test_frame_columns_are_inferred_or_selected(frame):
    columns = create_lesson_from_frame(frame, {}).columns
    assert (columns.x_name, columns.x.tolist(), columns.y.tolist()) == ("hours", HOURS, PASSED)
    weighted_columns = create_lesson_from_frame(
        frame, {"data": {"x": "HOURS", "y": 3, "count": "id"}}
    ).columns
    assert weighted_columns.x.tolist() == [1] * 9 + [2] * 3 + [4] * 5 + [7]
