"""Typeface resolution (bundled, installed or from a lesson's files) and the active typeface."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache, lru_cache, wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ParamSpec, TypeVar

import fontpkg_fira_sans
import typst

from analysis.errors import InputError
from why_sigmoid.storage.files import read_limited_bytes

P = ParamSpec("P")
T = TypeVar("T")
FONT_DIRECTORY: Path = fontpkg_fira_sans.ROOT / "files"
MAX_FONT_BYTES = 50_000_000
HAN_FAMILIES = {
    **dict.fromkeys(("zh-Hant", "zh-TW", "zh-HK"), "Noto Sans CJK TC"),
    **{"zh": "Noto Sans CJK SC", "ja": "Noto Sans CJK JP", "ko": "Noto Sans CJK KR"},
}


@dataclass(frozen=True)
class Typeface:
    family: str
    is_installed: bool = False
    files: tuple[bytes, ...] = field(default=(), repr=False)
    language: str = "en"
    """The language code. Chinese and Japanese use different glyphs for the same characters."""

    def __hash__(self) -> int:
        """Hash only `family`, since every typesetting cache lookup calls this."""
        return hash(self.family)

    @property
    def families(self) -> list[str]:
        """The font fallback list, without duplicates.

        It holds `family`, the bundled family, and the CJK family of `language` if there is one.
        """
        han_families = [
            family
            for language_code, family in HAN_FAMILIES.items()
            if self.language.startswith(language_code)
        ]
        return list(dict.fromkeys((self.family, BUNDLED_TYPEFACE.family, *han_families[:1])))


BUNDLED_TYPEFACE = Typeface("Fira Sans")
_typeface_stack = [BUNDLED_TYPEFACE]


def resolve_typeface(font: str | tuple[Path, ...] | None) -> Typeface:
    if isinstance(font, tuple):
        return _load_typeface(font)
    if font is None or font.casefold() == BUNDLED_TYPEFACE.family.casefold():
        return BUNDLED_TYPEFACE
    installed_families = {
        face.family.casefold(): face.family for face in load_fonts(BUNDLED_TYPEFACE, True).fonts()
    }
    if font.casefold() not in installed_families:
        close_matches = get_close_matches(font, installed_families.values(), n=1)
        hint = (
            f"Did you mean {close_matches[0]!r}?"
            if close_matches
            else "Install it, or give its TTF or OTF file."
        )
        raise InputError(f"no installed font is called {font!r}. {hint}")
    return Typeface(installed_families[font.casefold()], is_installed=True)


def _load_typeface(paths: tuple[Path, ...]) -> Typeface:
    families, files = set(), []
    for path in paths:
        files.append(read_limited_bytes(path, MAX_FONT_BYTES, "a font"))
        faces = typst.Fonts(False, False, [_create_font_directory(files[-1]).name]).fonts()
        if not faces:
            raise InputError(f"{path}: this font cannot be read. Give a TTF or OTF file.")
        families.add(faces[0].family)
    if len(families) > 1:
        raise InputError(f"give the files of one family, not {' and '.join(sorted(families))}.")
    return Typeface(families.pop(), files=tuple(files))


@cache
def _create_font_directory(font_bytes: bytes) -> TemporaryDirectory[str]:
    """Return a temporary directory that holds only `font_bytes` and exists until the process exits.

    Typst loads whole directories, and the lesson's directory may hold other fonts.
    """
    directory = TemporaryDirectory(prefix="why-sigmoid-")
    Path(directory.name, "font.ttf").write_bytes(font_bytes)
    return directory


@cache
def load_fonts(typeface: Typeface, include_system_fonts: bool) -> typst.Fonts:
    directories = [
        *(_create_font_directory(font_bytes).name for font_bytes in typeface.files),
        str(FONT_DIRECTORY),
    ]
    return typst.Fonts(include_system_fonts=include_system_fonts, font_paths=directories)


def get_active_typeface() -> Typeface:
    return _typeface_stack[-1]


@contextmanager
def use_typeface(typeface: Typeface) -> Iterator[None]:
    _typeface_stack.append(typeface)
    try:
        yield
    finally:
        _typeface_stack.pop()


def cache_by_typeface(function: Callable[P, T]) -> Callable[P, T]:
    """Wrap `function` in an `lru_cache` whose key includes the active typeface."""

    @lru_cache(maxsize=1024, typed=True)
    def call_cached(_: Typeface, /, *args: Any, **kwargs: Any) -> T:
        return function(*args, **kwargs)

    @wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> T:
        return call_cached(_typeface_stack[-1], *args, **kwargs)

    return wrapper
