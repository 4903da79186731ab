"""Loading of scene classes by file and name."""

import importlib.util
import sys
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any, cast

from manim import config

from analysis.errors import InputError
from analysis.text import format_suggestion
from why_sigmoid.context import DEFAULT_SCENE, RenderContext
from why_sigmoid.sources import SourceSnapshot
from why_sigmoid.video.background import format_theme_hint
from why_sigmoid.video.protocols import FilmScene


@dataclass(frozen=True)
class SceneReference:
    """A picklable reference to a scene class. Pickle cannot locate a class loaded by path."""

    module_name: str
    file: Path
    qualified_name: str

    @classmethod
    def from_class(cls, scene_class: type, sources: SourceSnapshot) -> "SceneReference | None":
        file = getattr(sys.modules.get(scene_class.__module__), "__file__", None)
        if not file or scene_class.__module__ == "__main__":
            return None
        reference = cls(scene_class.__module__, Path(file).absolute(), scene_class.__qualname__)
        return reference if reference.load_class(sources) is scene_class else None

    def load_class(self, sources: SourceSnapshot) -> Any:
        module: Any = sys.modules.get(self.module_name) or load_module(
            self.module_name, self.file, sources
        )
        return reduce(
            lambda owner, name: getattr(owner, name, None), self.qualified_name.split("."), module
        )


def load_film_class(context: RenderContext) -> type[FilmScene]:
    """Return the class that the lesson's `scene` key (FILE.py:CLASS) names, or `DEFAULT_SCENE`."""
    scene_spec = context.lesson.config.scene
    if scene_spec is None:
        module_name, class_name = DEFAULT_SCENE
        return cast("type[FilmScene]", getattr(importlib.import_module(module_name), class_name))
    file_name, _, class_name = scene_spec.rpartition(":")
    path = (Path(context.lesson.origin).parent / Path(file_name).expanduser()).resolve()
    if path.suffix != ".py":
        raise InputError(
            f"scene: write {scene_spec!r} as FILE.py:CLASS, such as lecture.py:Longer."
        )
    if not path.is_file():
        raise InputError(f"scene: there is no file {path}.")
    # As under `manim`, the file can import modules from its own directory.
    sys.path.insert(0, str(path.parent))
    initial_background = config.background_color
    namespace = vars(load_module(f"_scene_{path.stem}", path, context.sources))
    file_background, config.background_color = config.background_color, initial_background
    colour = file_background.to_hex()
    if (
        file_background is not initial_background
        and colour != context.brand.colours.background.upper()
    ):
        raise InputError(
            f"{path} sets config.background_color, which only `manim` reads."
            f" {format_theme_hint(colour)}"
        )
    if not isinstance(film_class := namespace.get(class_name), type):
        scene_names = [
            key for key, value in namespace.items() if hasattr(value, "get_chapter_classes")
        ]
        hint = format_suggestion(class_name, scene_names) if scene_names else ""
        raise InputError(f"{path} has no class {class_name!r}. {hint}".strip())
    _validate_film_class(film_class, context)
    return film_class


def load_module(name: str, path: Path, sources: SourceSnapshot) -> ModuleType:
    """Execute `path`, as read through `sources`, and register it in `sys.modules` as `name`."""
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    # Cached bytecode would be stale after an edit that keeps the file's size and mtime.
    with sources.intercept_imports():
        exec(compile(sources.read_source(path), path, "exec"), vars(module))
    return module


def _validate_film_class(film_class: Any, context: RenderContext) -> None:
    if not hasattr(film_class, "get_chapter_classes"):
        raise InputError(
            f"{film_class.__name__} is not a chapter or a film. In place of Scene, subclass"
            " NarratedScene from why_sigmoid.video.scene."
        )
    command_options = {
        "lesson": context.lesson.origin,
        "theme": context.theme,
        "captions": context.captions,
        "voice": context.voice_source,
    }
    for option_name, value in command_options.items():
        class_value = getattr(film_class, option_name)
        if class_value and Path(class_value).resolve() != Path(value or "").resolve():
            raise InputError(
                f"{film_class.__name__} sets {option_name} = {str(class_value)!r}, which only"
                " `manim`"
                f" reads. Give the command the same {option_name}, or take that line out."
            )
