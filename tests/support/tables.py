"""CSV and workbook serialisation for test inputs, and row counting for parsed `Columns`."""

import io
from collections import Counter


def format_table(**columns):
    """Return CSV text, unquoted, with the keys of `columns` as the header and their values as the
    columns.
    """
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def count_rows(columns):
    """Return the frequency of each (x, y) pair in `columns`."""
    return Counter(zip(columns.x.tolist(), columns.y.tolist(), strict=True))


def save_workbook(workbook):
    """Return the bytes of an openpyxl, xlwt or odfpy `workbook`."""
    workbook.save(file := io.BytesIO())
    return file.getvalue()
