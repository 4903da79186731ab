"""Shuffling a table's rows changes only the order of the rows that the reader returns."""

import random

import pytest

from analysis.errors import InputError
from analysis.schema.selection import Selection
from analysis.tables import read_columns
from tests.support.sweeps import build_sweep_parameters


def generate_table(rng):
    """Return a CSV header line and a list of 8, 14 or 700 data lines.

    Missing values and changes of a column's type depend on the row index, so a prefix of the lines
    can be unrepresentative.
    """
    row_count = rng.choice([8, 14, 700])
    unit_templates = rng.choice([["{}"], ["${}", "{} $", "$ {}"], ["{}%", "{} %"]])
    labels = rng.choice([["Yes", "yes", "NO", "no"], ["1", "1.0", "0", "-0"], ["a", "B"]])
    missing_count = rng.choice([0, row_count // 2])
    columns = {
        "name": [f"Person{chr(97 + index % 26)}{index}" for index in range(row_count)],
        "pay": [
            rng.choice(unit_templates).format(rng.randrange(10, 90))
            if index >= missing_count
            else ""
            for index in range(row_count)
        ],
        "left": [rng.choice(labels) for _ in range(row_count)],
    }
    columns["left"][0] = rng.choice(["", labels[0]])
    extra_columns = {
        "Kunde": list(range(row_count)),
        "student": [min(index, 400) for index in range(row_count)],
        "remark": ["ok" if index > 310 else index * 3 for index in range(row_count)],
        "n": [2 if index < 310 else 2.5 for index in range(row_count)],
    }
    columns |= dict(rng.sample(sorted(extra_columns.items()), rng.randrange(2)))
    rows = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    return ",".join(columns), rows


def read_unordered(path, header, rows):
    """Write the CSV lines `header` and `rows` to `path`, and read the file back.

    Return (the `repr` of each `Columns` field except x and y, by name; the sorted (x, y) pairs), or
    `None` if reading raises `InputError`.
    """
    path.write_text("\n".join([header, *rows]), encoding="utf-8")
    try:
        columns = read_columns(path, Selection())
    except InputError:
        return None
    fields = {name: repr(value) for name, value in vars(columns).items() if name not in ("x", "y")}
    return fields, sorted(zip(columns.x.tolist(), columns.y.tolist(), strict=True))


@pytest.mark.parametrize("seed", build_sweep_parameters(range(60), range(20)))
def test_result_is_independent_of_row_order(tmp_path, seed):
    rng = random.Random(seed)
    header, rows = generate_table(rng)
    expected = read_unordered(tmp_path / "staff.csv", header, rows)
    for reordered_rows in rows[::-1], *(rng.sample(rows, len(rows)) for _ in range(3)):
        assert read_unordered(tmp_path / "staff.csv", header, reordered_rows) == expected


def test_most_generated_tables_are_readable(tmp_path):
    tables = (generate_table(random.Random(seed)) for seed in range(60))
    assert sum(read_unordered(tmp_path / "staff.csv", *table) is not None for table in tables) > 30
