"""The base class of a chapter's sections."""

from scenes.stage.chapter import Chapter


class Section:
    """Consecutive beats of `chapter`, as `play_<beat>` methods with state of their own.

    The chapter lists its instances in `sections`.
    """

    def __init__(self, chapter: Chapter) -> None:
        self.chapter, self.stage, self.heading = chapter, chapter.stage, chapter.heading
        self.script, self.findings, self.colours = chapter.script, chapter.findings, chapter.colours
        self.play, self.wait = chapter.play, chapter.wait
        self.add, self.remove = chapter.add, chapter.remove
        self.format_label = chapter.format_label
        self.format_shared_label = chapter.format_shared_label
        self.fade_out_except = chapter.fade_out_except
        self.find_hidden_parts = chapter.find_hidden_parts
