"""The editor's description of a table, for valid and invalid lessons."""

import numpy as np
import openpyxl
import pytest

from why_sigmoid.editor.plot_data import build_plot
from why_sigmoid.editor.table_overview import describe_table

SEEDS_CSV = "water,light,grew\n1,9,no\n2,4,no\n2,7,No\n5,3,yes\n6,8,\n8,1,yes\n"


@pytest.fixture
def describe_csv(tmp_path):
    def describe_csv(text, **data_keys):
        (tmp_path / "seeds.csv").write_text(text, "utf-8")
        return describe_table({"data": {"table": "seeds.csv", **data_keys}}, tmp_path / "a.toml")

    return describe_csv


def test_ambiguous_table_has_columns_and_a_question(describe_csv):
    table = describe_csv(SEEDS_CSV)
    assert (table["row_count"], table["plot"], table["problem"]["keys"]) == (6, None, ["data.x"])
    assert table["columns"][2] == {
        "reference": "grew",
        "name": "grew",
        "is_numeric": False,
        "sample": ["no", "no", "No", "yes", ""],
        "labels": ["no", "yes"],
    }


def test_valid_selection_has_a_plot_and_the_inferred_keys(describe_csv):
    table = describe_csv(SEEDS_CSV, x="water")
    assert table["problem"] is None
    assert (table["selection"]["data.y"], table["selection"]["data.positive"]) == ("grew", "yes")
    expected_points = [[1, None, 0, 1], [2, None, 0, 2], [5, None, 1, 1], [8, None, 1, 1]]
    assert table["plot"]["points"] == expected_points
    assert "Rows used: 5. Dropped: 1 with no label." in table["summary"]


def test_schema_error_still_lists_the_columns(describe_csv):
    table = describe_csv(SEEDS_CSV, against_rest=True)
    assert table["problem"]["keys"] == ["data.positive"] and len(table["columns"]) == 3


def test_modified_table_is_read_again(describe_csv):
    assert describe_csv(SEEDS_CSV)["row_count"] == 6
    assert describe_csv(SEEDS_CSV + "9,9,yes\n")["row_count"] == 7


@pytest.mark.parametrize(
    ("text", "data_keys", "key_name", "answer"),
    [
        ("x,y\n1,0\n2,0\n3,1\n4,0\n5,1\n6,1\n-999,1\n", {}, "missing", ["none"]),
        ("x,y,count\n1,0,5\n1,1,2\n2,0,3\n2,1,6\n3,0,1\n3,1,9\n", {"x": 1}, "count", "none"),
        ("x,y\n" + "".join(f"{n},{n * n}\n" for n in range(14)), {"x": 1, "y": 2}, "cutoff", 50),
        ("x,y\n1,a\n2,a\n3,b\n4,b\n5,c\n6,c\n", {}, "classes", ["a", "b", "c"]),
    ],
)
def test_named_control_answers_the_question(describe_csv, text, data_keys, key_name, answer):
    assert f"data.{key_name}" in describe_csv(text, **data_keys)["problem"]["keys"]
    assert describe_csv(text, **data_keys, **{key_name: answer})["problem"] is None


def test_sheets_are_listed_before_one_is_selected(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.title = "Spring"
    for sheet in workbook.active, workbook.create_sheet("Autumn"):
        for row in [("water", "grew"), (1, "no"), (2, "no"), (4, "yes"), (7, "yes")]:
            sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    table = describe_table({"data": {"table": "a.xlsx"}}, tmp_path / "a.toml")
    assert (table["sheets"], table["problem"]["keys"]) == (["Spring", "Autumn"], ["data.sheet"])
    assert describe_table({"data": {"table": "a.xlsx", "sheet": 2}}, tmp_path / "a.toml")["plot"]


@pytest.mark.parametrize("document", [{}, {"data": 3}, {"data": {"table": "absent.csv"}}])
def test_unreadable_table_is_a_problem(tmp_path, document):
    table = describe_table(document, tmp_path / "a.toml")
    assert table["columns"] == [] and str(tmp_path) not in table["problem"]["message"]


@pytest.mark.parametrize("feature_count", [1, 2])
def test_aggregated_plot_preserves_class_sizes_and_means(feature_count):
    rng = np.random.default_rng(0)
    features, labels = rng.normal(1e6, size=(20_000, feature_count)), rng.integers(3, size=20_000)
    points = np.array(build_plot(features, labels, "ab", "y", "pqr")["points"], dtype=float)
    assert 200 < len(points) <= 600
    for label in range(3):
        x, _, _, row_counts = points[points[:, 2] == label].T
        assert row_counts.sum() == np.sum(labels == label)
        expected_mean = features[labels == label, 0].mean()
        assert np.average(x, weights=row_counts) == pytest.approx(expected_mean, rel=0, abs=1e-6)
