"""The inputs of a render: a lesson, its options, and what is derived from them."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, cast, get_args

from analysis.errors import InputError
from analysis.kinds import AnyFindings, FindingsT, build_findings
from analysis.lessons.lesson import Lesson
from analysis.lessons.loading import DEFAULT_LESSON, list_built_in_lessons, load_lesson
from analysis.lessons.migrations import migrate_chapter_names, migrate_key
from analysis.schema.lesson import RequestedBeats
from analysis.text import format_suggestion
from why_sigmoid.i18n.language import Language
from why_sigmoid.i18n.translation import describe_fallback_entries
from why_sigmoid.narration.facts.notation import build_notation_facts
from why_sigmoid.narration.narrator import Narrator
from why_sigmoid.narration.required_entries import collect_required_entries
from why_sigmoid.narration.rules import get_chapter_kind
from why_sigmoid.narration.script import Script, Sentence
from why_sigmoid.narration.voice.piper_voice import PiperVoice
from why_sigmoid.narration.voice.protocol import Voice
from why_sigmoid.narration.voice.recordings import RecordedVoice
from why_sigmoid.options import CaptionMode
from why_sigmoid.sources import SourceSnapshot
from why_sigmoid.storage.cache import Cache
from why_sigmoid.storage.fit_cache import FitCache
from why_sigmoid.style.brand import Brand
from why_sigmoid.style.themes import THEMES
from why_sigmoid.style.typefaces import use_typeface
from why_sigmoid.style.typesetting import list_font_files

PIPER = "piper"
DEFAULT_SCENE = "scenes.film", "Film"
PICKLED_PROPERTIES = "findings", "brand", "language", "voice", "sources"


@dataclass(frozen=True, eq=False)
class RenderContext:
    lesson: Lesson
    theme: str = "dark"
    captions: str = "burned"
    voice_source: str | Path | None = None
    """`PIPER`, or a directory of recordings."""
    use_cache: bool = True
    """Whether fits are read from and written to the cache."""

    def __post_init__(self) -> None:
        for option_name, option_value, choices in (
            ("theme", self.theme, list(THEMES)),
            ("captions", self.captions, list(get_args(CaptionMode))),
        ):
            if option_value not in choices:
                suggestion = format_suggestion(option_value, choices)
                raise InputError(f"{option_name}: there is no {option_value!r}. {suggestion}")
        if len(set(self.chapter_names)) < len(self.chapter_names):
            raise InputError(f"{self.lesson.origin}: chapters: list each chapter once.")

    @classmethod
    def from_environment(
        cls,
        source: str | Path | None,
        theme: str | None,
        captions: str | None,
        voice: str | Path | None,
        default_lesson: str = DEFAULT_LESSON,
        use_cache: bool = True,
    ) -> "RenderContext":
        """Return the context for the `manim` command.

        An argument that is `None` falls back to its WHY_SIGMOID_ environment variable.
        """
        lesson = load_lesson(source or os.environ.get("WHY_SIGMOID_LESSON") or default_lesson)
        context = cls(
            lesson,
            theme or os.environ.get("WHY_SIGMOID_THEME") or lesson.config.theme,
            captions or os.environ.get("WHY_SIGMOID_CAPTIONS") or "burned",
            voice or os.environ.get("WHY_SIGMOID_VOICE"),
            use_cache,
        )
        context.validate_voice(
            f"Set WHY_SIGMOID_VOICE to {PIPER}, or to a directory of recordings."
        )
        return context

    @property
    def chapter_names(self) -> list[str]:
        """The chapters that the lesson selects, or an empty list if it selects none."""
        return migrate_chapter_names(self.lesson.config)

    @property
    def lists_single_chapter(self) -> bool:
        """Whether the lesson lists one chapter, not counting any that migration adds."""
        return len(self.lesson.config.chapters or ()) == 1

    @property
    def requested_beat_keys(self) -> list[str]:
        """The current keys of the beats given to `--beat`."""
        beat_keys = self.lesson.config.beats
        return [*map(migrate_key, beat_keys)] if isinstance(beat_keys, RequestedBeats) else []

    @property
    def pace(self) -> float:
        return self.lesson.config.pace

    @property
    def has_caption_band(self) -> bool:
        return self.captions == "burned"

    @property
    def file_stem(self) -> str:
        """The base name of the video and subtitle files."""
        config = self.lesson.config
        if beat_keys := self.requested_beat_keys:
            return re.sub(r"\W", "-", beat_keys[0]) if len(beat_keys) == 1 else "beats"
        if self.lists_single_chapter:
            return self.chapter_names[0]
        return "film" if config.cut == "standard" else config.cut

    @cached_property
    def findings(self) -> AnyFindings:
        return build_findings(self.lesson, FitCache(self.use_cache))

    @cached_property
    def brand(self) -> Brand:
        brand = Brand.from_lesson(self.lesson, self.theme)
        return replace(brand, typeface=replace(brand.typeface, language=self.language.code))

    @cached_property
    def language(self) -> Language:
        return Language.load(self.lesson.config.language)

    @cached_property
    def sources(self) -> SourceSnapshot:
        return SourceSnapshot()

    @cached_property
    def script(self) -> Script:
        return Script(self.findings, self.language)

    def replace_selection(self, values: Mapping[str, Any]) -> "RenderContext":
        """Return a context whose lesson has `values` for `skip`, `include`, `beats` or `chapters`.

        It shares each computed property that does not depend on them.
        """
        config = self.lesson.config.model_copy(update=values)
        context = replace(self, lesson=replace(self.lesson, config=config))
        shared_names = {"brand", "language", "sources", "fonts"}
        if values.keys() <= {"skip", "include"}:
            shared_names |= {"findings", "script"}
        vars(context).update({name: getattr(self, name) for name in shared_names})
        return context

    def get_script(self, findings_type: type[FindingsT]) -> Script[FindingsT]:
        """Return the script, narrowed to the lesson kind that has `findings_type`."""
        assert isinstance(self.findings, findings_type), f"lesson kind is {self.lesson.kind}"
        return cast("Script[FindingsT]", self.script)

    @cached_property
    def voice(self) -> Voice | None:
        if not self.voice_source:
            return None
        if self.voice_source != PIPER:
            return RecordedVoice(Path(self.voice_source), self.pace)
        if model := self.language.voice_model_path:
            return PiperVoice({}, model, self.pace)
        if not self.language.is_english:
            raise InputError(
                f"--voice speaks only English, and this film is in {self.language.code}. Use"
                " --recordings, or name a Piper model as `voice` in a language file of your own"
                f" (why-sigmoid language {self.language.code})."
            )
        spoken_unit = self.lesson.config.words.spoken_unit
        units = {self.script.nouns.unit: spoken_unit} if spoken_unit else {}
        return PiperVoice(units, pace=self.pace)

    @property
    def narrator(self) -> Narrator:
        return Narrator(self.voice, self.language, self.pace, self.lesson.config.describe)

    def validate_voice(self, advice: str) -> None:
        """Raise `InputError`, ending in `advice`, if `describe` is set without a voice.

        Only jobs that write audio call this, so that such a lesson still has a storyboard.
        """
        if self.lesson.config.describe and not self.voice_source:
            raise InputError(f"describe: an audio description needs a voice. {advice}")

    @cached_property
    def fonts(self) -> list[tuple[str, int, int]]:
        """The font files that the lesson's text needs, as `list_font_files` returns them. Raises
        `InputError` if no font has a glyph for one of its characters.
        """
        config, columns = self.lesson.config, self.lesson.columns
        terms = chain.from_iterable(config.terms.forms_by_name.values())
        texts = [
            *(columns.x_name, columns.y_name, columns.positive, columns.negative, columns.unit),
            *(columns.second_name, columns.second_unit, *columns.classes),
            *(config.title, *config.words.model_dump().values(), *config.sentences.values()),
            config.brand.byline,
            *(term[0].upper() + term for term in terms),
            *(get_symbol() for get_symbol in build_notation_facts(config.notation).values()),
            *self.language.messages.values(),
        ]
        characters = {
            character for text in texts for character in str(text or "") if character.isprintable()
        }
        with use_typeface(self.brand.typeface):
            return list_font_files(" ".join(sorted(characters)))

    def warn_about_unused_sentences(self) -> None:
        for message in self._describe_unused_sentences():
            print(message, file=sys.stderr)

    def warn_about_fallback_entries(self) -> None:
        for message in self._describe_fallback_entries():
            print(message, file=sys.stderr)

    def list_notices(self) -> list[str]:
        return [*self._describe_unused_sentences(), *self._describe_fallback_entries()]

    def _describe_unused_sentences(self) -> list[str]:
        # Building the script needs the fits, so it is skipped unless the user overrides sentences.
        if self.lesson.config.sentences and self.lesson.origin not in list_built_in_lessons():
            return self.script.describe_unused_overrides()
        return []

    def _describe_fallback_entries(self) -> list[str]:
        """Return a notice of any entries that this lesson takes from English for lack of a
        translation.
        """
        if self.language.is_source_language:
            return []
        built_in_names = {self.lesson.origin} & list_built_in_lessons().keys()
        entries = collect_required_entries(self.lesson.kind, built_in_names)
        notice = describe_fallback_entries(self.language, entries)
        return [notice] if notice else []

    def is_scripted(self, chapter: str) -> bool:
        return get_chapter_kind(chapter) is not None

    def prepare(self, chapter_sentences: Iterable[Mapping[str, Sentence]]) -> None:
        """Load the fonts and the speech of `chapter_sentences`, so that errors come first."""
        self.fonts  # noqa: B018
        if self.voice:
            self.voice.store.cache = Cache(is_enabled=self.use_cache)
        self.narrator.prepare_speech(
            sentence for chapter in chapter_sentences for sentence in chapter.values()
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Fit all models, and pickle `PICKLED_PROPERTIES` with the constructor's arguments, so that
        a worker neither refits nor rereads files that may have changed on disk.
        """
        self.findings.fits.fit_all()
        constructor_arguments = (
            self.lesson,
            self.theme,
            self.captions,
            self.voice_source,
            self.use_cache,
        )
        return (
            RenderContext,
            constructor_arguments,
            {name: getattr(self, name) for name in PICKLED_PROPERTIES},
        )
