"""The complete film: every chapter that applies to the lesson, in order."""

from scenes.classes import Classes
from scenes.likelihood import Likelihood
from scenes.loss import Loss
from scenes.odds import Odds
from scenes.outlier import Outlier
from scenes.plane import Plane
from scenes.question import Question
from scenes.recap import Recap
from scenes.sigmoid import Sigmoid
from scenes.threshold import Threshold
from scenes.walls import Walls
from why_sigmoid.context import RenderContext
from why_sigmoid.narration.rules import list_standard_chapters
from why_sigmoid.video.scene import NarratedFilm, NarratedScene

CHAPTER_CLASSES: dict[str, type[NarratedScene]] = {
    chapter.name: chapter
    for chapter in (
        Classes,
        Likelihood,
        Loss,
        Odds,
        Outlier,
        Plane,
        Question,
        Recap,
        Sigmoid,
        Threshold,
        Walls,
    )
}


class Film(NarratedFilm):
    chapters = tuple(CHAPTER_CLASSES[name] for name in list_standard_chapters())

    @classmethod
    def get_chapter_classes(cls, context: RenderContext) -> list[type[NarratedScene]]:
        if cls.chapters is not Film.chapters:
            return super().get_chapter_classes(context)
        chapters = [CHAPTER_CLASSES[name] for name in list_standard_chapters(context.lesson.kind)]
        if Recap in chapters:
            chapters.insert(chapters.index(Recap), Odds)
        return chapters

    @classmethod
    def list_omitted_chapters(cls, context: RenderContext) -> list[str]:
        is_odds_in_cut = context.lesson.config.cut == "full" or context.chapter_names
        return [] if is_odds_in_cut or cls.chapters is not Film.chapters else [Odds.name]
