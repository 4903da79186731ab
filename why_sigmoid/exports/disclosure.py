"""The privacy notice of `pack`, which lists the table columns that the pack publishes."""

from why_sigmoid.context import RenderContext


def describe_published_data(context: RenderContext) -> str:
    """Return a one-line notice with the published column names and the maximum row count."""
    columns = context.lesson.columns
    column_names = [columns.x_name, *filter(None, [columns.second_name]), columns.y_name]
    *feature_names, label_name = (f"“{' '.join(name.split())}”" for name in column_names)
    return (
        f"The pack publishes {', '.join(feature_names)} and {label_name} for up to"
        f" {len(columns.x):,} rows, as precisely as the film shows them. It holds no other column,"
        " and not the order of the rows."
    )
