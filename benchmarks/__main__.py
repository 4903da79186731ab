"""Prints the tables of docs/speed.md."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import editor, survey, targets
from benchmarks.timing import BenchmarkRunner


def print_table(column_headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> None:
    for cells in chain([column_headings, ("---",) * len(column_headings)], rows):
        print("|", " | ".join(cells), "|" + " |" * (len(column_headings) - len(cells)), flush=True)
    print()


@click.command(help=__doc__)
@click.option("--repeats", default=3, show_default=True, help="Runs of which the median is taken.")
@click.option("--survey", "is_survey", is_flag=True, help="Instead, other films and interfaces.")
@click.option("--editor", "is_editor", is_flag=True, help="Instead, the editor's latencies.")
def main(repeats: int, is_survey: bool, is_editor: bool) -> None:
    with TemporaryDirectory(prefix="why-sigmoid-") as directory:
        runner = BenchmarkRunner(Path(directory))
        if is_survey:
            print_table(survey.HEADINGS, survey.run_survey(runner, repeats))
        elif is_editor:
            print_table(editor.HEADINGS, editor.measure_editor(runner, repeats))
        else:
            print_table(targets.HEADINGS, targets.measure_targets(runner, repeats))


main()
