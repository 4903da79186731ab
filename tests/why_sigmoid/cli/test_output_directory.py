"""Retention of earlier output, and `--answers`, through the command and Python."""

from pathlib import Path

import pytest

import why_sigmoid
from analysis.errors import InputError
from tests.support import pdfs
from tests.support.commands import invoke_cli, write_short_lesson
from tests.support.output_directories import read_files
from why_sigmoid import jobs
from why_sigmoid.storage.output_directory.answers_file import check_answers_path, save_answers
from why_sigmoid.storage.output_directory.provenance import compute_provenance

TABLE_CSV = "hours,age,passed\n1,20,0\n2,23,0\n3,21,1\n4,25,0\n5,22,1\n6,24,1\n"
LESSON_TOML = """format = 1
title = "Exam marks"
beats = ["question.story"]
data = { table = "secret.csv", x = "hours", y = "passed" }
"""
PDF = b"%PDF-1.7\nstartxref\n0\n%%EOF"


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("secret.csv").write_text(TABLE_CSV, "utf-8")
    Path("secret.toml").write_text(LESSON_TOML, "utf-8")


def correct_one_cell():
    Path("secret.csv").write_text(TABLE_CSV.replace("6,24", "7,24"), "utf-8")


def test_no_command_deletes_pack(tmp_path, in_process_api):
    output_directory = Path("output")
    stderr = invoke_cli("pack", "secret.toml", "-ql")[1]
    assert "--answers FILE" in stderr and "The pack publishes" in stderr
    assert not list(tmp_path.rglob("answers*"))
    assert "secret" not in (output_directory / ".why-sigmoid/checksums.json").read_text("utf-8")

    correct_one_cell()
    invoke_cli("pack", "secret.toml", "-ql", "--answers", "key.pdf")
    assert len(pdfs.read_page_texts(Path("key.pdf"))) == 1 and not list(tmp_path.glob("output-*"))
    pack_files = read_files(output_directory)

    sheet_path = Path(invoke_cli("storyboard", write_short_lesson("spam", tmp_path))[0].strip())
    assert sheet_path.is_file() and read_files(output_directory) == pack_files

    why_sigmoid.render([1, 2, 3, 4], [0, 1, 0, 1], quality="l", beats=["question.story"])
    assert read_files(Path("output-exam-marks")) == pack_files
    assert read_files(output_directory).keys() == {"film.mp4", "film.srt", "film.vtt"}


def test_source_digest_identifies_file_and_columns_or_in_memory_values():
    def compute_source_digest(source, **options):
        return compute_provenance(source, jobs.open_lesson(source, **options)).source_digest

    original_digest = compute_source_digest("secret.csv", x="hours")
    correct_one_cell()
    assert (
        compute_source_digest(Path("secret.csv").absolute(), x="hours", outlier=90)
        == original_digest
    )
    Path("other.csv").write_text(TABLE_CSV, "utf-8")
    other_digests = [
        compute_source_digest("secret.csv", x="age"),
        compute_source_digest("other.csv", x="hours"),
        compute_source_digest("loans"),
        compute_source_digest(([1, 2, 3, 4], [0, 1, 0, 1])),
        compute_source_digest(([1, 2, 3, 5], [0, 1, 0, 1])),
    ]
    assert len({original_digest, *other_digests}) == 6
    assert compute_source_digest(([1, 2, 3, 4], [0, 1, 0, 1])) == other_digests[3]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--answers", "output/key/answers.pdf"], "would be published"),
        (["--answers", "answers.pdf", "-o", "."], "would be published"),
        (["--answers", "secret.csv"], "would be overwritten"),
        (["--answers", "."], "is a directory"),
        (["--answers", "secret.csv/answers.pdf"], "cannot write"),
        (["--answers", "key.pdf", "secret.csv", "--x", "hours", "--x", "age"], "no handout"),
    ],
)
def test_unsafe_answers_path_is_rejected_before_rendering(arguments, message):
    assert message in invoke_cli("pack", *arguments, expected_status=2)[1]
    assert read_files(Path()) == {"secret.csv": TABLE_CSV, "secret.toml": LESSON_TOML}


def test_python_passes_the_answers_path(in_process_api):
    with pytest.raises(ValueError, match="would be published"):
        why_sigmoid.pack(answers=Path("output/answers.pdf"))


def test_only_unmodified_answers_of_the_same_source_are_replaced():
    path = Path("key.pdf")
    for source_digest, expected_count in ("first", 1), ("first", 1), ("second", 2):
        check_answers_path(path, Path("output"))
        save_answers(PDF, path, source_digest)
        assert len(list(Path().glob("*.pdf"))) == expected_count
    assert b"first" in Path("key-earlier-1.pdf").read_bytes()
    path.write_bytes(path.read_bytes() + b"annotation")
    with pytest.raises(InputError, match="would be overwritten"):
        check_answers_path(path, Path("output"))
