"""Identifying a lesson's source and rows without disclosing either."""

from pathlib import Path

import numpy as np

from analysis.lessons.lesson import Lesson
from analysis.lessons.loading import list_built_in_lessons
from why_sigmoid.storage.cache import compute_digest
from why_sigmoid.storage.output_directory.manifest import Provenance


def compute_provenance(source: object, lesson: Lesson) -> Provenance:
    """Return the provenance of `lesson`, which was loaded from `source`.

    A source is a built-in lesson, or particular columns of a particular file and sheet. Data that
    is passed from Python has no location, so its rows identify it.
    """
    columns, data_config = lesson.columns, lesson.config.data
    arrays = [value for value in vars(columns).values() if isinstance(value, np.ndarray)]
    rows_digest = compute_digest(*(array.tobytes() for array in arrays))
    if isinstance(source, str) and source in list_built_in_lessons():
        return Provenance(compute_digest(source), rows_digest, source)
    data_location: object = rows_digest
    if isinstance(source, str | Path):
        data_location = (
            str(Path(source).expanduser().resolve()),
            data_config.table,
            data_config.sheet,
        )
    source_digest = compute_digest(
        data_location, columns.x_name, columns.second_name, columns.y_name
    )
    lesson_name = lesson.config.title or f"{columns.y_name} by {columns.x_name}"
    return Provenance(source_digest, rows_digest, lesson_name)
