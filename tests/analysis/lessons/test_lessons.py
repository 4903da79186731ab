import json

import pytest
from pytest import approx
from sklearn.datasets import load_breast_cancer

from analysis.binary.findings import BinaryFindings
from analysis.errors import InputError
from analysis.lessons.loading import load_lesson
from analysis.report import build_report
from tests.support.datasets import BINARY_LESSON_NAMES
from tests.support.oracle import find_gap_midpoint, get_reference_fits, sum_over_rows


@pytest.mark.parametrize("name", BINARY_LESSON_NAMES)
def test_built_in_lesson_report_matches_oracle(name):
    findings = BinaryFindings(load_lesson(name))
    lesson_report = json.loads(json.dumps(build_report(findings.lesson), allow_nan=False))
    report_sections = (
        lesson_report,
        lesson_report["with_outlier"],
        lesson_report["with_flipped_outlier"],
    )
    for report_section, expected in zip(report_sections, get_reference_fits(findings), strict=True):
        for key, model in ("line", expected.linear), ("logistic", expected.logistic):
            for attribute_name in "intercept", "slope", "boundary":
                assert report_section[key][attribute_name] == approx(
                    float(getattr(model, attribute_name))
                )
            assert report_section[key]["correct"] == model.count_correct(expected.rows)
        line, rows = expected.linear, expected.rows
        assert report_section["line"]["below_0"] == sum_over_rows(
            rows, lambda x, _, line=line: line.evaluate(x) < 0
        )
        assert report_section["line"]["above_1"] == sum_over_rows(
            rows, lambda x, _, line=line: line.evaluate(x) > 1
        )
        assert report_section["logistic"]["separable"] == (find_gap_midpoint(rows) is not None)


@pytest.mark.parametrize("name", BINARY_LESSON_NAMES)
def test_built_in_outlier_degrades_linear_fit_but_not_logistic_fit(name):
    without_outlier, with_outlier, _ = get_reference_fits(BinaryFindings(load_lesson(name)))
    dataset = without_outlier.rows
    correct_count = without_outlier.linear.count_correct(dataset)
    assert with_outlier.linear.count_correct(dataset) < correct_count
    # Challenger's outlier is a real observation, and is less extreme than the synthetic ones.
    tolerance = 0.003 if name == "challenger" else None
    assert float(with_outlier.logistic.boundary) == approx(
        float(without_outlier.logistic.boundary), abs=tolerance
    )


@pytest.mark.parametrize("measurement_name", ["radius", "perimeter"])
def test_tumour_data_matches_scikit_learn_with_malignant_as_positive(measurement_name):
    source, columns = load_breast_cancer(), load_lesson(f"tumour-{measurement_name}").columns
    column = list(source.feature_names).index(f"mean {measurement_name}")
    is_malignant = source.target_names[source.target] == "malignant"
    expected = sorted(zip(source.data[:, column], is_malignant, strict=True))
    assert list(zip(columns.x, columns.y, strict=True)) == expected


@pytest.fixture
def write_lesson(tmp_path):
    (tmp_path / "t.csv").write_text("dose,cured\n1,no\n2,no\n3,yes\n4,yes\n")

    def write_lesson_file(header="format = 1", footer=""):
        path = tmp_path / "lesson.toml"
        path.write_text(f'{header}\n[data]\ntable = "t.csv"\n{footer}\n', encoding="utf-8-sig")
        return path

    return write_lesson_file


def test_table_path_is_relative_to_lesson_file(write_lesson):
    lesson = load_lesson(write_lesson(footer='[outlier]\nx = 40\n[sentences]\nwalls.clip = "No."'))
    assert list(lesson.columns.x) == [1, 2, 3, 4]
    assert lesson.config.outlier.x == (40,)
    assert lesson.config.sentences == {"walls.clip": "No."}


def test_alternative_threshold_differs_from_default(write_lesson):
    lesson = load_lesson(write_lesson("format = 1\nthreshold = 0.5"))
    assert BinaryFindings(lesson).line.alternative_threshold != 0.5


@pytest.mark.parametrize(
    ("header", "footer", "message"),
    [
        ("", "", "format: add the line format = 1"),
        ("format = 2", "", "format 2 needs a newer why-sigmoid"),
        ("format = ", "", "not valid TOML.*line 1"),
        ("format = 1\ntitel = 'A'", "", "unknown key 'titel'. Did you mean 'title'?"),
        ("format = 1\ntitle = ' '", "", "title: it is blank"),
        ("format = 1\ntheme = 'blue'", "", "theme: .*'dark' or 'light'"),
        ("format = 1\nthreshold = 1", "", "threshold: .*less than 1"),
        ("format = 1\nprobes = [1, 2, 3, 4, 5, 6, 7]", "", "probes: .*at most 6"),
        ("format = 1\nprobes = ['two']", "", "probes: .*number"),
        ("format = 1\nchapters = []", "", "chapters: list at least one"),
        ("format = 1", "[words]\nunit = 'km'", r"words.unit: put \{\} once"),
        ("format = 1", "[words]\nrwo = 'pupil'", "words: unknown key 'rwo'. Did you mean 'row'?"),
        ("format = 1", "[outlier]\nx = nan", "outlier.x: .*finite"),
        ("format = 1", "[outlier]\nx = 1e12", "outlier: .*Check its unit"),
        ("format = 1", "[outlier]\nx = [-9, 9]", "outlier: .*same side"),
        ("format = 1", "[outlier]\nlabel = 2", "outlier.label: .*0 or 1"),
    ],
)
def test_invalid_key_is_named_in_error(write_lesson, header, footer, message):
    with pytest.raises(InputError, match=f"lesson.toml: .*{message}"):
        load_lesson(write_lesson(header, footer))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (b"format = 1", "data: this is missing"),
        ("title = 'é'".encode("cp1252"), "Save it as UTF-8"),
        (b"#" * 1_000_001, "at most 1,000,000 bytes"),
    ],
    ids=["absent", "no table", "not UTF-8", "huge"],
)
def test_unreadable_lesson_file_is_rejected(tmp_path, content, message):
    if content is not None:
        (tmp_path / "lesson.toml").write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_lesson(tmp_path / "lesson.toml")


def test_misspelled_lesson_name_gets_suggestion():
    with pytest.raises(InputError, match="Did you mean 'loans'"):
        load_lesson("loan")
