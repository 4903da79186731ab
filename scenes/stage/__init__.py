"""The lesson chart and its parts as Manim mobjects. `__all__` is the public interface."""

from scenes.stage.core.annotations import Note, NoteRow
from scenes.stage.core.bezier_paths import build_circle, build_polyline
from scenes.stage.core.shapes import Shape
from scenes.stage.core.transform import DataTransform
from scenes.stage.lesson_chart import LessonChart

__all__ = [
    "DataTransform",
    "LessonChart",
    "Note",
    "NoteRow",
    "Shape",
    "build_circle",
    "build_polyline",
]
