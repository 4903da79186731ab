import random
import subprocess
import sys
from pathlib import Path

import pytest

from analysis.errors import InputError
from analysis.schema.selection import Selection
from analysis.tables import read_columns

VALID_CSV = "hours,passed\n1,no\n2,yes\n4,no\n7,yes\n"


@pytest.mark.parametrize(
    ("name", "expected_message"),
    [("absent.csv", "does not exist"), (".", "is a folder"), ("a" * 300, "cannot be read")],
)
def test_read_columns_rejects_unreadable_path(tmp_path, name, expected_message):
    with pytest.raises(InputError, match=expected_message):
        read_columns(tmp_path / name, Selection())


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf\r\n , \n", "is empty"),
        ("hours,passed\n", "no rows with numbers"),
        (random.Random(0).randbytes(4000), "not a table"),
        ("<html><table><tr><td>1,2</td></tr></table></html>", "not a table"),
        (VALID_CSV + "1,no\n" * 2_001_000, "more than 2,000,000 rows"),
        (("1," * 2001 + "\n") * 5, "more than 2,000 columns"),
        ("h" * 200 + VALID_CSV, "over 200 characters"),
        (VALID_CSV + "1," + "n" * 200_000, "row 6: a cell is too long"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_read_columns_rejects_invalid_content(read_error, content, expected_message):
    assert expected_message in read_error(content)


def test_read_columns_rejects_file_over_size_limit(tmp_path):
    path = tmp_path / "huge.csv"
    with path.open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(InputError, match="larger than 200 MB"):
        read_columns(path, Selection())


def test_read_columns_rejects_inapplicable_options(read_error):
    assert "Leave out --sheet" in read_error(VALID_CSV, sheet="Marks")
    assert "decimal: Input should be '.' or ','" in read_error(VALID_CSV, decimal=";")


def test_text_reader_imports_no_workbook_or_frame_library(tmp_path):
    (path := tmp_path / "exam.csv").write_text(VALID_CSV, "utf-8")
    script = (
        "import pathlib, sys; from analysis.tables import files; "
        "files.read_columns(pathlib.Path(sys.argv[1]), files.Selection()); print(*sys.modules)"
    )
    repository_root = Path(__file__).parents[3]
    loaded_modules = subprocess.check_output(
        [sys.executable, "-c", script, path], cwd=repository_root, text=True
    )
    assert {"python_calamine", "pyreadstat", "pandas"}.isdisjoint(loaded_modules.split())
