import pandas as pd
import pyreadstat
import pytest

SURVEY = pd.DataFrame({"v1": [1, 2, 4, 5, 3, 2], "v2": [2, 2, 1, 1, 2, 1]})
LABEL_METADATA = {
    "column_labels": ["Trust in parliament", "Voted"],
    "variable_value_labels": {"v1": {1: "very low", 5: "very high"}, "v2": {1: "yes", 2: "no"}},
}
ARFF = """% Made up.
@RELATION seeds
@attribute 'sowing depth' real
@attribute sprouted {yes,no}
@data
1,yes
2.5,yes
?,no
4,no
5,?
6,no
"""


@pytest.fixture(params=[pyreadstat.write_dta, pyreadstat.write_sav])
def survey_bytes(request, tmp_path):
    request.param(SURVEY, tmp_path / "survey", **LABEL_METADATA)
    return (tmp_path / "survey").read_bytes()


@pytest.mark.parametrize("options", [{}, {"x": "v1", "y": "voted"}, {"positive": 1}])
def test_label_metadata_sets_column_and_class_names(read_table, survey_bytes, options):
    columns = read_table(survey_bytes, **options)
    assert (columns.x_name, columns.y_name) == ("Trust in parliament", "Voted")
    assert (columns.x.tolist(), columns.y.tolist()) == ([1, 2, 4, 5, 3, 2], [0, 0, 1, 1, 0, 1])
    assert (columns.positive, columns.negative) == ("yes", "no")


def test_declared_missing_codes_are_dropped(read_table, tmp_path):
    pyreadstat.write_sav(SURVEY, tmp_path / "a", missing_ranges={"v1": [3]})
    frame_with_letter_code = SURVEY.assign(v1=[1, 2, 4, 5, "a", 2])
    pyreadstat.write_dta(frame_with_letter_code, tmp_path / "b", missing_user_values={"v1": ["a"]})
    for name in "ab":
        assert read_table((tmp_path / name).read_bytes()).x.tolist() == [1, 2, 4, 5, 2]


def test_truncated_file_is_rejected(read_error, survey_bytes):
    assert "cannot be read" in read_error(survey_bytes[:200])


def test_arff_reader_parses_valid_and_rejects_invalid_files(read_table, read_error):
    columns = read_table(ARFF)
    assert (columns.x.tolist(), columns.y.tolist()) == ([1, 2.5, 4, 6], [1, 1, 0, 0])
    assert (columns.x_name, sum(columns.dropped.values())) == ("sowing depth", 2)
    for invalid_arff in ARFF.replace("real", "string"), ARFF + "7,maybe\n", ARFF[:40], ARFF + "8\n":
        assert "cannot be read as ARFF" in read_error(invalid_arff)


def write_weighted_sav(path, case_weights):
    """Write a four-row SPSS file to `path`, and return its bytes with the header patched to declare
    the `case_weights` column as the case weight.

    The weight index is 6 because a 20-byte string variable occupies three dictionary records.
    """
    frame = pd.DataFrame(
        {"site": ["a" * 20] * 4, "dose": [1, 2, 4, 7], "died": [0, 1, 0, 1], "w": case_weights}
    )
    pyreadstat.write_sav(
        frame, path, column_labels={"dose": "Dose given"}, missing_ranges={"dose": [99]}
    )
    file_bytes = path.read_bytes()
    return file_bytes[:76] + (6).to_bytes(4, "little") + file_bytes[80:]


def test_integer_case_weights_are_counts(read_table, tmp_path):
    file_bytes = write_weighted_sav(tmp_path / "a", [3, 1, 0, 2])
    columns = read_table(file_bytes)
    assert (columns.x.tolist(), columns.y.tolist()) == ([1, 1, 1, 2, 7, 7], [0, 0, 0, 1, 1, 1])
    assert 'case weight "w"' in columns.notes[0]
    assert read_table(file_bytes, x="dose", count="none").x.tolist() == [1, 2, 4, 7]


def test_fractional_case_weights_are_rejected(read_table, read_error, tmp_path):
    file_bytes = write_weighted_sav(tmp_path / "a", [1, 0.5, 2, 1.5])
    assert 'row 2, column "w"' in read_error(file_bytes) and "--count none" in read_error(
        file_bytes
    )
    assert read_table(file_bytes, x="dose", count="none").x.tolist() == [1, 2, 4, 7]


@pytest.mark.parametrize("write_file", [pyreadstat.write_dta, pyreadstat.write_sav])
@pytest.mark.parametrize(
    ("labels_by_value", "expected", "expected_unit"),
    [
        (["16 years", "17 years", "20 years"], [16, 17, 20, 17], "{} years"),
        (["1 year", "2 years", "5 years or more"], [1, 2, 5, 2], "{}"),
        (["$2.50", "$5", "$10"], [2.5, 5, 10, 5], "${}"),
        (["-1", "0", "1"], [-1, 0, 1, 0], "{}"),
        (["1 week", "2 months", "3 years"], [1, 2, 3, 2], "{}"),
        (["2 weeks", "6 months", "9 years"], [1, 2, 3, 2], "{}"),
        (["10-19", "20-29", "30-39"], [1, 2, 3, 2], "{}"),
        (["never", "sometimes", "daily"], [1, 2, 3, 2], "{}"),
    ],
)
def test_feature_value_labels_are_decoded_only_if_numeric(
    read_table, tmp_path, write_file, labels_by_value, expected, expected_unit
):
    frame = pd.DataFrame({"v": [1, 2, 3, 2, 9], "y": [0, 0, 1, 1, 1]})
    value_labels = {"v": dict(enumerate(labels_by_value, 1)) | {9: "refused"}}
    write_file(frame, tmp_path / "a", variable_value_labels=value_labels)
    columns = read_table((tmp_path / "a").read_bytes(), x="v", y="y", missing=["9"])
    assert (columns.x.tolist(), columns.unit) == (expected, expected_unit)
    assert f'2 = "{labels_by_value[1]}"' in columns.notes[0]
