import pytest

from analysis.errors import InputError
from analysis.lessons.loading import load_lesson_text
from analysis.schema.section import FORMAT_VERSION
from analysis.tables import read_columns

LESSON_TEXT = f'format = {FORMAT_VERSION}\ndata.table = "exam.csv"'


@pytest.fixture(scope="session")
def read_table(tmp_path_factory):
    """Return a function that writes `content` (str or bytes) to exam.csv and returns its `Columns`.
    Its keyword arguments are keys of a lesson's `[data]` table.
    """
    path = tmp_path_factory.mktemp("tables") / "exam.csv"

    def read_table(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        results = []

        # A lesson validates its columns, but also sorts them, so the reader's result is recorded.
        def read_and_record(*arguments):
            results.append(read_columns(*arguments))
            return results[0]

        load_lesson_text(LESSON_TEXT, path, read_and_record, {"data": options})
        return results[0]

    return read_table


@pytest.fixture(scope="session")
def read_error(read_table):
    """Return a function that calls `read_table`, asserts that it raises `InputError`, and returns
    the error message.
    """

    def read_error(content, **options):
        with pytest.raises(InputError) as exception_info:
            read_table(content, **options)
        return str(exception_info.value)

    return read_error
