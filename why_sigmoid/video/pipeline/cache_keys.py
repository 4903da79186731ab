"""Cache keys. Each is a digest of every input on which its entry depends."""

import ast
import pickle
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec, resolve_name
from pathlib import Path

from assets import ASSETS_DIRECTORY
from why_sigmoid.context import DEFAULT_SCENE, RenderContext
from why_sigmoid.sources import SourceSnapshot
from why_sigmoid.storage.cache import compute_digest

SOURCE_ROOT = Path(__file__).resolve().parents[3]
ENGINE_PACKAGES = SOURCE_ROOT / "analysis", SOURCE_ROOT / "why_sigmoid"
NON_RENDERING_PACKAGES = tuple(
    SOURCE_ROOT / "why_sigmoid" / name for name in ("cli", "editor", "exports", "scaffolding")
)
"""Subpackages that no rendering code imports, so that editing them keeps the cache valid."""
RENDERING_LIBRARIES = (
    *("av", "manim", "numpy", "pillow", "pycairo"),
    *("babel", "fonttools", "typst", "uniseg"),
    *("scikit-learn", "scipy"),
)
CHAPTER_LEVEL_KEYS = {
    *("title", "credit", "scene", "sentences", "describe"),
    *("chapters", "cut", "skip", "include", "beats"),
}
"""Lesson keys that `base_key` omits, because changing them leaves most shots unchanged."""


class CacheKeys:
    def __init__(self, context: RenderContext, *options: object) -> None:
        self._context = context
        lesson = context.lesson
        self.base_key = compute_digest(
            _compute_engine_digest(),
            context.fonts,
            context.theme,
            context.brand.content_digest,
            context.language.settings.model_dump_json(),
            context.language.direction,
            context.has_caption_band,
            options,
            lesson.config.model_dump(
                exclude=dict.fromkeys(CHAPTER_LEVEL_KEYS, True) | {"data": {"table"}}
            ),
            pickle.dumps(lesson.columns),
        )
        """Digest of the inputs on which every frame depends."""

    def compute_film_key(self) -> str:
        """Return the key of the default film's output files.

        Fits no model and imports no scene, so that a cache hit is fast.
        """
        context = self._context
        files = sorted([*_find_scenes_directory().rglob("*.py"), *ASSETS_DIRECTORY.rglob("*.toml")])
        narration_inputs = (
            context.lesson.config,
            context.language.entries,
            context.captions,
            self._get_voice_identity(),
        )
        return compute_digest(
            self.base_key, narration_inputs, *(file.read_bytes() for file in files)
        )

    def compute_plan_key(
        self, scene_class: type, chapter_name: str, recorded_sentences: object
    ) -> str:
        """Return the cache key of the planned shots of `chapter_name` with `recorded_sentences`."""
        script = self._context.script
        sentences = [
            sentence
            for key, sentence in script.sentences.items()
            if key.startswith(f"{chapter_name}.")
        ]
        labels = (
            script.collect_drawn_messages(chapter_name)
            if self._context.is_scripted(chapter_name)
            else None
        )
        lesson_settings = self._context.lesson.config.model_dump(
            exclude={"sentences", "chapters", "skip", "include"}
        )
        return compute_digest(
            self.compute_chapter_key(scene_class),
            chapter_name,
            recorded_sentences,
            sentences,
            labels,
            lesson_settings,
            self._get_voice_identity(),
        )

    def compute_chapter_key(self, scene_class: type) -> str:
        """Return the digest of `base_key` and the source files of `scene_class`.

        Each shot's key combines this with the shot's `sampled_frames_hash`.
        """
        sources = self._context.sources
        return compute_digest(
            self.base_key, *map(sources.read_source, _find_source_files(scene_class, sources))
        )

    def are_built_in(self, *scene_classes: type) -> bool:
        """Return whether all `scene_classes` are built in, and so read no input but the lesson."""
        modules = [sys.modules.get(scene_class.__module__) for scene_class in scene_classes]
        files = [Path(getattr(module, "__file__", None) or "").resolve() for module in modules]
        return all(file.is_relative_to(_find_scenes_directory()) for file in files)

    def _get_voice_identity(self) -> str | None:
        return self._context.voice.compute_fingerprint() if self._context.voice else None


def is_user_source(file_name: str) -> bool:
    """Return whether `file_name` is a Python file outside this project and the libraries."""
    file = _resolve_scene_source(file_name)
    project_directories = *ENGINE_PACKAGES, _find_scenes_directory()
    return file is not None and not any(map(file.is_relative_to, project_directories))


def list_engine_files() -> list[Path]:
    """Return the project's source files that can affect a frame, except those of the scenes."""
    files = (file for directory in ENGINE_PACKAGES for file in directory.rglob("*.py"))
    return sorted(filter(_is_engine_file, files))


@cache
def _compute_engine_digest() -> str:
    source_contents = (file.read_bytes() for file in list_engine_files())
    return compute_digest(*source_contents, *map(version, RENDERING_LIBRARIES))


def _is_engine_file(file: Path) -> bool:
    is_excluded = any(map(file.is_relative_to, NON_RENDERING_PACKAGES))
    return not is_excluded and any(map(file.is_relative_to, ENGINE_PACKAGES))


@cache
def _find_scenes_directory() -> Path:
    spec = find_spec(DEFAULT_SCENE[0].partition(".")[0])
    assert spec and spec.submodule_search_locations
    return Path(next(iter(spec.submodule_search_locations))).resolve()


def _find_source_files(scene_class: type, sources: SourceSnapshot) -> list[Path]:
    """Return the source files of `scene_class`, its bases and their transitive imports.

    Installed libraries and the engine's files are excluded.
    """
    files: set[Path] = set()
    pending_modules = [base_class.__module__ for base_class in scene_class.__mro__]
    while pending_modules:
        module = sys.modules.get(pending_modules.pop())
        file = _resolve_scene_source(getattr(module, "__file__", None))
        if module and file and file not in files:
            files.add(file)
            pending_modules += _parse_imports(sources.read_source(file), module.__package__)
    return sorted(files)


@cache
def _resolve_scene_source(file_name: str | None) -> Path | None:
    file = Path(file_name or "").resolve()
    library_directories = (
        Path(sysconfig.get_path(path_name)).resolve() for path_name in ("stdlib", "purelib")
    )
    is_library = _is_engine_file(file) or any(map(file.is_relative_to, library_directories))
    is_scene_source = file.is_relative_to(_find_scenes_directory()) or not is_library
    return file if is_scene_source and file.suffix == ".py" and file.is_file() else None


@cache
def _parse_imports(source: bytes, package_name: str | None) -> list[str]:
    def iter_module_names(node: ast.AST) -> Iterator[str]:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                yield (
                    module_name := resolve_name(
                        "." * node.level + (node.module or ""), package_name
                    )
                )
                yield from (f"{module_name}.{alias.name}" for alias in node.names)
        elif not isinstance(node, ast.expr):
            for child in ast.iter_child_nodes(node):
                yield from iter_module_names(child)

    return list(iter_module_names(ast.parse(source)))
