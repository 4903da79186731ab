"""Selection of the chapters and beats that a film includes."""

from collections.abc import Collection, Iterable, Mapping

from analysis.errors import InputError
from analysis.kinds import require_kind
from analysis.text import format_suggestion
from why_sigmoid.context import RenderContext
from why_sigmoid.narration.continuity import narrate_beats
from why_sigmoid.narration.rules import get_chapter_kind, list_standard_chapters, load_script_rules
from why_sigmoid.video.protocols import ChapterScene, FilmScene, SelectedChapter

ChapterClasses = Mapping[str, type[ChapterScene]]


def select_chapters(film_class: type[FilmScene], context: RenderContext) -> list[SelectedChapter]:
    """Return the chapters of `film_class` to render, in playing order.

    Raises `InputError` if a requested chapter does not exist, precedes one that it depends on,
    or no beat is selected.
    """
    config, script = context.lesson.config, context.script
    scene_classes = index_chapter_classes(film_class, context)
    beat_keys = select_beat_keys(film_class, context, config.skip, config.include)
    sentences = narrate_beats(script, beat_keys)
    rendered_names = [
        name
        for name in list_requested_chapters(film_class, context)
        if filter_chapter_keys(beat_keys, scene_classes[name].name)
        or not context.is_scripted(scene_classes[name].name)
    ]
    if not rendered_names:
        raise InputError(f"{context.lesson.origin}: these choices leave no beat to film.")
    numbers = _number_chapters(film_class, context, rendered_names)

    def build_chapter(name: str, scene_class: type[ChapterScene]) -> SelectedChapter:
        chapter_keys = filter_chapter_keys(script.sentences, scene_class.name)
        return SelectedChapter(
            scene_class,
            name,
            numbers[name],
            format_chapter_title(scene_class, context),
            {key: sentences[key] for key in chapter_keys if key in sentences},
            frozenset(chapter_keys).difference(sentences),
        )

    return [build_chapter(name, scene_classes[name]) for name in rendered_names]


def index_chapter_classes(film_class: type[FilmScene], context: RenderContext) -> ChapterClasses:
    """Return the chapter classes of `film_class` by name, in their default order.

    Raises `InputError` if a class requires another lesson kind, or two have the same name.
    """
    scene_classes = film_class.get_chapter_classes(context)
    for scene_class in scene_classes:
        required_kind = get_chapter_kind(scene_class.name) or scene_class.kind
        require_kind(context.lesson, required_kind, scene_class.__name__)
    classes_by_name = {cls.name or cls.__name__.lower(): cls for cls in scene_classes}
    if len(classes_by_name) < len(scene_classes):
        raise InputError(f"{film_class.__name__}: each chapter needs a name of its own.")
    return classes_by_name


def list_requested_chapters(film_class: type[FilmScene], context: RenderContext) -> list[str]:
    """Return the names in the lesson's `chapters`, or by default all those of `film_class`.

    Raises `InputError` for a name that `film_class` does not have.
    """
    known_names = list(index_chapter_classes(film_class, context))
    if _is_chapter_class(film_class, context):
        return known_names
    for name in context.chapter_names:
        if name not in known_names:
            hint = format_suggestion(name, known_names)
            raise InputError(f"There is no chapter {name!r}. {hint}")
    return context.chapter_names or known_names


def select_beat_keys(
    film_class: type[FilmScene],
    context: RenderContext,
    skip: Iterable[str] = (),
    include: Iterable[str] = (),
) -> list[str]:
    """Return the keys of the lesson's cut, plus `include` and minus `skip`, in playing order.

    For a film of a single chapter, the "standard" cut is replaced by "full".
    """
    requested_names = list_requested_chapters(film_class, context)
    cut_name = context.lesson.config.cut
    is_single_chapter = _is_chapter_class(film_class, context) or context.lists_single_chapter
    selected_keys = context.script.select_beats(
        "full" if is_single_chapter and cut_name == "standard" else cut_name,
        skip,
        include,
        film_class.list_omitted_chapters(context),
    )
    for key in context.requested_beat_keys:
        if key.partition(".")[0] not in requested_names:
            raise InputError(f"beat: {key} is not in the chapters {', '.join(requested_names)}.")
    scene_classes = index_chapter_classes(film_class, context)
    return [
        key
        for name in requested_names
        for key in filter_chapter_keys(selected_keys, scene_classes[name].name)
    ]


def filter_chapter_keys(beat_keys: Iterable[str], chapter_name: str) -> list[str]:
    return [key for key in beat_keys if key.startswith(f"{chapter_name}.")]


def format_chapter_title(scene_class: type[ChapterScene], context: RenderContext) -> str:
    if context.is_scripted(scene_class.name):
        return context.script.format_text(f"{scene_class.name}.title")
    return scene_class.__name__


def _number_chapters(
    film_class: type[FilmScene], context: RenderContext, rendered_names: Collection[str]
) -> dict[str, int]:
    """Return the number of each chapter of `film_class` by name."""
    scene_classes = index_chapter_classes(film_class, context)
    standard_names = list_standard_chapters(context.lesson.kind)
    extra_names = {name for name, rule in load_script_rules().chapters.items() if rule.is_extra}
    numbers, next_number = {}, 1
    for name, scene_class in scene_classes.items():
        if _is_chapter_class(film_class, context) and name in standard_names:
            next_number += standard_names.index(name)
        numbers[name] = scene_class.number or next_number
        # An extra chapter shifts the later numbers only if it is rendered.
        if not scene_class.number or (name in extra_names and name in rendered_names):
            next_number += 1
    return numbers


def _is_chapter_class(film_class: type[FilmScene], context: RenderContext) -> bool:
    return list[type](film_class.get_chapter_classes(context)) == [film_class]
