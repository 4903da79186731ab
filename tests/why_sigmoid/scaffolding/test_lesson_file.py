"""The length, order and content of the file that `init` writes."""

import re
import tomllib

import pytest

from analysis.lessons.loading import list_built_in_lessons, load_lesson
from why_sigmoid import jobs


@pytest.fixture
def table_path(tmp_path):
    path = tmp_path / "exam.csv"
    path.write_text("hours,passed\n1,0\n2,0\n3,1\n4,0\n5,1\n6,1\n")
    return path


def uncomment_keys(text):
    return tomllib.loads(re.sub(r"(?m)^# (?=\S+ = )", "", text))


@pytest.mark.parametrize("name", list_built_in_lessons())
def test_copy_of_built_in_lesson_is_short_and_equivalent(name, tmp_path):
    path = jobs.create_lesson_file(name, output=tmp_path / "copy.toml")
    assert len(path.read_text("utf-8").splitlines()) < 70
    original, copy = (load_lesson(source).config for source in (name, path))
    assert copy.model_dump(exclude={"data"}) == original.model_dump(exclude={"data"})


def test_descriptive_keys_come_first(table_path):
    text = jobs.create_lesson_file(table_path).read_text("utf-8")
    assert re.findall(r"(?m)^(?:# )?(\S+) = ", text)[:8] == [
        *("words.row", "words.rows", "words.feature", "words.outcome"),
        *("words.positive", "words.negative", "words.unit", "data.range"),
    ]


def test_automatic_outlier_is_not_written(table_path):
    text = jobs.create_lesson_file(table_path).read_text("utf-8")
    assert uncomment_keys(text)["outlier"] == {"x": []}


@pytest.mark.parametrize("include_sentences", [False, True])
def test_sentences_are_listed_only_on_request(include_sentences, table_path):
    path = jobs.create_lesson_file(table_path, include_sentences=include_sentences)
    assert bool(uncomment_keys(path.read_text("utf-8"))["sentences"]) == include_sentences
