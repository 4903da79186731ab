"""The JSON description of a film that the editor's page shows."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from analysis.errors import InputError
from analysis.kinds import get_lesson_kind
from why_sigmoid.editor.preview.beat_changes import list_chapter_names
from why_sigmoid.editor.preview.film import PreviewFilm
from why_sigmoid.editor.story import describe_story
from why_sigmoid.narration.continuity import Narrator
from why_sigmoid.narration.script import Script, Sentence
from why_sigmoid.narration.timeline import Beat
from why_sigmoid.scaffolding.derived_defaults import compute_derived_defaults
from why_sigmoid.video.chapters import (
    filter_chapter_keys,
    format_chapter_title,
    index_chapter_classes,
    select_beat_keys,
)


def describe_film(film: PreviewFilm, played_beats: Mapping[str, Sequence[Beat]]) -> dict[str, Any]:
    """`played_beats` has the beats of each user-defined chapter, which only running it reveals."""
    context, script = film.context, film.context.script
    defaults = compute_derived_defaults(context.findings)
    del defaults["sentences"]
    examples = script.format_examples()
    return {
        "kind": context.lesson.kind,
        "title": script.nouns.title,
        "aspect": film.config.aspect or "16:9",
        "language": context.language.code,
        "has_answers": get_lesson_kind(context.lesson).has_exercises,
        "defaults": defaults,
        "notices": context.list_notices(),
        "chapters": [chapter for chapter in _iter_chapters(film, played_beats) if chapter["beats"]],
        "facts": [{"name": name, "value": examples[name]} for name in script.resolver.facts],
        "story": describe_story(context.findings, script),
    }


def iter_chapter_scripts(film: PreviewFilm) -> Iterator[tuple[str, Script]]:
    """Yield each chapter's name, with the script that applies once the lesson has that chapter."""
    listed_names = film.context.chapter_names
    for name in list_chapter_names(film):
        context = film.context
        if listed_names and name not in listed_names:
            chapter_names = tuple(list_chapter_names(film, {*listed_names, name}))
            context = context.replace_selection({"chapters": chapter_names})
        yield name, context.script


def _iter_chapters(
    film: PreviewFilm, played_beats: Mapping[str, Sequence[Beat]]
) -> Iterator[dict[str, Any]]:
    scene_classes = index_chapter_classes(film.film_class, film.context)
    cut_keys = set(select_beat_keys(film.film_class, film.context))
    sentences = {key: item for chapter in film.chapters for key, item in chapter.sentences.items()}
    chapter_names, narrators = list_chapter_names(film), dict[Script, Narrator]()
    for name, script in iter_chapter_scripts(film):
        narrator = narrators.setdefault(script, Narrator(script))
        ordered_keys = [
            key for other in chapter_names for key in filter_chapter_keys(script.sentences, other)
        ]
        beats = []
        for key in filter_chapter_keys(script.sentences, name):
            film_keys = [other for other in ordered_keys if other in sentences or other == key]
            sentence = sentences.get(key) or _narrate_omitted_beat(narrator, script, film_keys, key)
            flags = {"is_included": key in sentences, "is_in_cut": key in cut_keys}
            beats.append(_describe_sentence(sentence, script) | flags)
        _insert_unscripted_beats(beats, played_beats.get(name, ()))
        title = format_chapter_title(scene_classes[name], film.context)
        yield {"name": name, "title": title, "beats": beats}


def _narrate_omitted_beat(
    narrator: Narrator, script: Script, film_keys: list[str], key: str
) -> Sentence:
    try:
        return narrator.narrate_beats(film_keys, key)[key]
    except InputError:
        # The lesson's chapter order does not allow the beat. Including it reports why.
        return script.sentences[key]


def _describe_sentence(sentence: Sentence, script: Script) -> dict[str, Any]:
    key, messages = sentence.key, script.language.messages
    default_template = messages.get(key) or messages[f"{key}.{sentence.variant}"]
    override_key = sentence.override_key
    return {
        "key": key,
        "text": sentence.text,
        "template": script.resolver.overrides[override_key] if override_key else default_template,
        "default_template": default_template,
        "override_key": override_key or sentence.variant_key,
        "is_overridden": override_key is not None,
        "picture": sentence.picture,
    }


def _insert_unscripted_beats(beats: list[dict[str, Any]], played_beats: Sequence[Beat]) -> None:
    """Insert each of `played_beats` that `beats` lacks after its predecessor, as read-only."""
    index = -1
    for beat in played_beats:
        keys = [description["key"] for description in beats]
        index = keys.index(beat.key) if beat.key in keys else index + 1
        if beat.key not in keys:
            texts = dict.fromkeys(("text", "template", "default_template"), beat.sentence)
            flags = {"is_included": True, "is_in_cut": True, "is_overridden": False}
            beats.insert(
                index,
                {"key": beat.key, "override_key": None, "picture": beat.picture, **texts, **flags},
            )
