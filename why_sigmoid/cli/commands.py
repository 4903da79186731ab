"""The subcommands. Each imports `jobs` when it runs, so that `--help` does not load NumPy."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import cloup

from why_sigmoid.cli.single_value import require_single_value


class SchemaCommand(cloup.Command):
    """A command that also accepts the flags that `flags.list_command_keys` gives for its name."""

    def with_schema_flags(self) -> cloup.Command:
        from why_sigmoid.cli.flags import build_options, list_command_keys

        parameters = [*build_options(list_command_keys(str(self.name))), *self.params]
        return cloup.Command(self.name, callback=self.callback, help=self.help, params=parameters)


class LazyFlagsGroup(cloup.Group):
    """Imports the schema only once a subcommand is chosen, since pydantic is slow to import."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, remaining_args = super().resolve_command(ctx, args)
        if isinstance(command, SchemaCommand):
            command = command.with_schema_flags()
        return name, command, remaining_args


def output_file_option(help_text: str) -> Callable[[Any], Any]:
    return cloup.option(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        multiple=True,
        callback=require_single_value,
        help=help_text,
    )


source_argument = cloup.argument("source", default="loans")


@cloup.group(
    cls=LazyFlagsGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="why-sigmoid")
def cli() -> None:
    """Why linear regression fails at classification: a film, made from your data.

    SOURCE is a built-in lesson's name (default: loans), a lesson file, or a table.
    """


@cli.command(cls=SchemaCommand)
@source_argument
def render(source: str, **options: Any) -> None:
    """Write the film, with SRT and VTT captions."""
    from why_sigmoid import jobs

    click.echo(jobs.render_video(source, **options))


@cli.command()
@cloup.argument("source", required=False)
@cloup.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    multiple=True,
    callback=require_single_value,
    help="The port on 127.0.0.1 (default: any free one).",
)
@cloup.option("--no-browser", is_flag=True, help="Only print the address.")
def edit(source: str | None, port: int | None, no_browser: bool) -> None:
    """Edit a lesson in the browser, and see the film as it changes.

    A built-in lesson or a table gets a new lesson file in the working directory. Without SOURCE,
    the page offers a choice.
    """
    from why_sigmoid.editor.server import run_editor

    run_editor(source, port or 0, open_browser=not no_browser)


@cli.command(cls=SchemaCommand)
@source_argument
def pack(source: str, **options: Any) -> None:
    """Write the film, clips, GIFs, stills, slides, a page and a transcript."""
    from why_sigmoid import jobs

    click.echo(jobs.build_pack(source, **options))


@cli.command(cls=SchemaCommand)
@source_argument
def storyboard(source: str, **options: Any) -> None:
    """Write a still of each beat, on contact sheets."""
    from why_sigmoid import jobs

    for path in jobs.render_storyboard(source, **options):
        click.echo(path)


@cli.command(cls=SchemaCommand)
@source_argument
@cloup.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else.")
def numbers(source: str, as_json: bool, **options: Any) -> None:
    """Print the numbers behind the film."""
    from why_sigmoid import jobs

    if as_json:
        click.echo(json.dumps(jobs.compute_report(source, **options), indent=1))
    else:
        click.echo(jobs.summarise_fits(source, **options))


@cli.command(cls=SchemaCommand)
@cloup.argument("source", metavar="TABLE")
@output_file_option("Where to write (default: beside the table).")
@cloup.option("--sentences", "include_sentences", is_flag=True, help="List every sentence too.")
def init(source: str, **options: Any) -> None:
    """Write a commented lesson file for a table, or a copy of a built-in lesson."""
    from why_sigmoid import jobs

    click.echo(jobs.create_lesson_file(source, **options))


@cli.command()
@cloup.argument("source", metavar="CODE|FILE")
@output_file_option("Where to write (default: CODE.toml).")
def language(source: str, output: Path | None) -> None:
    """Write a language file to fill in, or check one.

    Given a language's code, such as pl or pt-BR, it writes the file. Given a file, it lists
    what is missing or wrong there; with -o, it copies the file's words into an up-to-date one.
    """
    from why_sigmoid import jobs

    path = jobs.create_or_check_language_file(source, output)
    click.echo(path or f"{source} is complete.")


@cli.command()
def lessons() -> None:
    """List the built-in lessons."""
    from why_sigmoid import jobs

    for lesson in jobs.list_lessons():
        click.echo(f"{lesson.name:<18}{lesson.title} ({lesson.credit})")
