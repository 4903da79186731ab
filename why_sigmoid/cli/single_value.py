"""Rejection of a repeated option, for which click would silently keep the last value."""

from typing import Any

import click


def require_single_value(
    context: click.Context, option: click.Parameter, values: tuple[Any, ...]
) -> Any:
    """Return the one value of an option declared with `multiple=True`, or `None` if absent."""
    if len(set(values)) > 1:
        raise click.UsageError(f"{option.opts[-1]} takes one value. Give it once.", context)
    return values[0] if values else None
