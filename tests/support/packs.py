"""The lesson that the pack tests share, and the `pack` command as a subprocess."""

import os
import subprocess
import sys

MARKUP_TEXT = r"</script><b>{\an8} *$a_b$* &amp; [x](y)"
INCOMES = [25, 32, 45, 60, 75, 85, 95, 110]
DEFAULTED = [1, 0, 1, 1, 0, 0, 0, 0]
BEAT_KEYS = (
    *("question.plot", "question.ask"),
    *("outlier.refit", "outlier.jump"),
    *("recap.ask_accuracy", "recap.accuracy", "recap.close"),
)
"""Few beats, for a short render. They include a GIF's moment, a poster beat and a quiz.

Those of a chapter are consecutive, so that no dissolve lies between two of its slides.
"""
LESSON_TOML = f"""
format = 1
title = '{MARKUP_TEXT}'
credit = '{MARKUP_TEXT}'
chapters = ["question", "outlier", "recap"]
beats = {list(BEAT_KEYS)}
data = {{ table = "private-table.csv", x = "income", y = "outcome", positive = "defaulted" }}
words = {{ unit = "${{}}k", positive = "<i>bad</i>" }}
outlier = {{ x = 500, label = 0 }}
sentences = {{ "question.ask" = '{MARKUP_TEXT.replace("{", "{{").replace("}", "}}")}' }}
"""


def write_pack_lesson(directory):
    """Write a lesson file and its CSV table to `directory`, and return the lesson file's path.

    Its text fields contain `MARKUP_TEXT`. The file names and an unused column contain "private", so
    that tests can detect leaks.
    """
    rows = (
        f"private-name-{x},{x},{'defaulted' if y else 'repaid'}\n"
        for x, y in zip(INCOMES, DEFAULTED, strict=True)
    )
    (directory / "private-table.csv").write_text(
        "private-column,income,outcome\n" + "".join(rows), "utf-8"
    )
    (directory / "private-lesson.toml").write_text(LESSON_TOML, "utf-8")
    return directory / "private-lesson.toml"


def start_pack(lesson_path, directory, *options, cache_directory, core_count=1):
    """Start a low-quality `pack` of `lesson_path` into `directory`, and return the process."""
    command = [sys.executable, "-m", "why_sigmoid", "pack", lesson_path, "-ql", "-o", directory]
    environment_overrides = {
        "WHY_SIGMOID_CACHE": str(cache_directory),
        "LOKY_MAX_CPU_COUNT": str(core_count),
    }
    return subprocess.Popen(
        [*command, *options],
        env=os.environ | environment_overrides,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )
