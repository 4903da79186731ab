import csv
import io
from dataclasses import asdict

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.errors import InputError

deterministic_settings = settings(derandomize=True, deadline=None, database=None, max_examples=200)

LABEL_PAIRS = [
    ("0", "1"),
    ("no", "yes"),
    ("FALSE", "TRUE"),
    ("B", "M"),
    ("-1", "1"),
    ("не сдал", "сдал"),
]
labelled_rows = st.lists(
    st.tuples(st.integers(-(10**9), 10**9), st.booleans()),
    min_size=4,
    max_size=12,
    unique_by=lambda row: row[0],
).filter(lambda rows: len({label for _, label in rows}) == 2)


@st.composite
def generate_table_file(draw):
    """Return (rows, unit template, CSV bytes), where each row is (x in hundredths, label).

    The number format, header, column order, CSV dialect and encoding are drawn at random.
    """
    rows = draw(labelled_rows)

    def draw_choice(*options):
        return draw(st.sampled_from(options))

    separators = draw_choice(
        ("", "."), ("", ","), (",", "."), (".", ","), ("\u00a0", ","), ("'", ".")
    )
    unit, labels = draw_choice("{}", "{}", "${}", "{} €", "{}%"), draw_choice(*LABEL_PAIRS)
    separator_translation = str.maketrans(dict(zip(",.", separators, strict=True)))
    lines = [
        [unit.format(f"{x / 100:,.2f}".translate(separator_translation)), labels[label]]
        for x, label in rows
    ]
    if has_header := draw_choice(True, False):
        lines.insert(0, ["net pay", "outcome"])
    if draw_choice(True, False):
        lines = [line[::-1] for line in lines]
    if has_header and draw_choice(True, False):
        lines = [[index or "ID", *line] for index, line in enumerate(lines)]
    lines.insert(draw(st.integers(0, len(lines))), [])
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=draw_choice(",", ";", "\t", "|", " "),
        quoting=draw_choice(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
        lineterminator=draw_choice("\n", "\r\n"),
    ).writerows(draw_choice([], [["Staff survey"]], [["Exported:", "2024-05-01"], []]) + lines)
    return rows, unit, text.getvalue().encode(draw_choice("utf-8", "utf-8-sig", "utf-16"))


@deterministic_settings
@given(generate_table_file())
def test_read_columns_round_trips_every_serialisation(read_table, table_file):
    rows, unit, content = table_file
    columns = read_table(content)
    assert columns.x.tolist() == [x / 100 for x, _ in rows]
    assert columns.y.tolist() == [label for _, label in rows]
    assert (columns.unit, columns.dropped) == (unit, {})

    reread_columns = read_table(content, **asdict(columns.selection))
    assert (reread_columns.x.tolist(), reread_columns.y.tolist()) == (
        columns.x.tolist(),
        columns.y.tolist(),
    )
    assert reread_columns.selection == columns.selection


@deterministic_settings
@given(labelled_rows, st.lists(st.sampled_from(["NA,{}", ",{}", "5,", "5,NA"])), st.randoms())
def test_read_columns_uses_or_counts_every_row(read_table, rows, incomplete_rows, random):
    label_names = ["no", "yes"]
    lines = [f"{x},{label_names[label]}" for x, label in rows]
    lines += [template.format(random.choice(label_names)) for template in incomplete_rows]
    random.shuffle(lines)
    columns = read_table("\n".join(["pay,left", *lines]), missing=["none"])
    assert sorted(zip(columns.x.tolist(), columns.y.tolist(), strict=True)) == sorted(rows)
    assert sum(columns.dropped.values()) == len(incomplete_rows)


CELLS = ["1", "0", "2.5", "1,234", "$3", "yes", "no", "", " ", "NA", "Total", "km", '"', "# ", "id"]
malformed_tables = st.builds(
    lambda rows, separator: "\n".join(separator.join(row) for row in rows),
    st.lists(st.lists(st.sampled_from(CELLS), max_size=3), max_size=10),
    st.sampled_from(",;\t "),
)


@deterministic_settings
@given(malformed_tables | st.binary() | st.text())
def test_read_columns_returns_valid_data_or_single_line_error(read_table, content):
    try:
        columns = read_table(content)
    except InputError as error:
        assert str(error).startswith("exam.csv")
        assert "\n" not in str(error)
    else:
        assert len(columns.x) == len(columns.y) >= 4
        assert np.isfinite(columns.x).all()
        assert 0 < columns.y.sum() < len(columns.y)
