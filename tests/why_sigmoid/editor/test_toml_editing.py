"""Edits of one key, in each way that TOML can spell it."""

import pytest

from analysis.errors import InputError
from why_sigmoid.editor.document.toml_editing import apply_changes


@pytest.mark.parametrize(
    ("text", "changes", "expected"),
    [
        (
            '# words.row = "row"  # Help.\nwords.unit = "{}"\nformat = 1\n',
            {"words.row": "a", "words.rows": "b"},
            '# words.row = "row"  # Help.\nwords.row = "a"\nwords.unit = "{}"\nwords.rows = "b"\n'
            "format = 1\n",
        ),
        (
            '# words.row = "row"\n[words]\n\n[data]\n',
            {"words.row": "a", "cut": "full"},
            'cut = "full"\n# words.row = "row"\n[words]\nrow = "a"\n\n[data]\n',
        ),
        ("[outlier]\n# x = []\n", {"outlier.x": [1.5]}, "[outlier]\n# x = []\nx = [1.5]\n"),
        ("words = {row = 'a'} # c\n", {"words.row": "b"}, 'words = {row = "b"} # c\n'),
        ("words = {} # c\n", {"words.row": "b"}, 'words = {row = "b"} # c\n'),
        ("title = 'a # b'  # Mine.\npace = 1\n", {"title": None, "pace": None}, "# title: Mine.\n"),
        (
            'skip = [\n  "a",  # Why.\n  "b",\n]\n',
            {"skip": ["a", "c"]},
            'skip = [\n  "a",  # Why.\n  "c",\n]\n',
        ),
        (
            '[sentences.a]\nb = "x"\n',
            {"sentences.a.b": "y", "sentences.a.c.not d": "z"},
            '[sentences.a]\nb = "y"\n\n[sentences]\n"a.c.not d" = "z"\n',
        ),
        (
            'title = """\n[words]\n# row = 1\n"""',
            {"words.row": "\x1b"},
            'title = """\n[words]\n# row = 1\n"""\n\n[words]\nrow = "\\u001b"',
        ),
        ("a = 1\r\nb = 2\nc = 3\r\n", {"c": 4}, "a = 1\r\nb = 2\nc = 4\r\n"),
        ("x = [1, 1, 2]\n", {"x": [2, 1]}, "x = [2, 1]\n"),
        ("pace = 1.0\n", {"pace": 1, "title": None}, "pace = 1.0\n"),
    ],
)
def test_edit_changes_only_its_statement(text, changes, expected):
    assert apply_changes(text, changes) == expected


def test_conflicting_key_is_rejected():
    with pytest.raises(InputError, match=r"words\.row"):
        apply_changes("words = 1\n", {"words.row": "a"})
