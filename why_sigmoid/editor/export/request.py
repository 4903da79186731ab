"""The parameters of an export, and the location of its output."""

from pathlib import Path
from typing import Literal, Self

from pydantic import StrictBool, model_validator

from analysis.schema.section import Section
from why_sigmoid.options import CaptionMode, Quality

OUTPUT_PATH_TEMPLATES = {
    "film": "output/{stem}",
    "clip": "output/{stem}-clips",
    "pack": "output/{stem}-pack",
    "answers": "{stem}-answers.pdf",
}
"""Relative to the lesson file. Each kind has its own path, so that none supersedes another. The
answers are outside `output`, where the command writes a pack by default.
"""


class ExportRequest(Section):
    kind: Literal["film", "clip", "pack", "answers"]
    beat: str | None = None
    chapter: str | None = None
    quality: Quality = "h"
    captions: CaptionMode = "burned"
    voice: StrictBool = False

    @model_validator(mode="after")
    def _check_clip_selection(self) -> Self:
        if self.kind == "clip" and bool(self.beat) == bool(self.chapter):
            raise ValueError("a clip needs either a beat or a chapter")
        return self

    def get_output_path(self, lesson_path: Path) -> Path:
        """Return the output directory, or the PDF's path if `kind` is `answers`."""
        return lesson_path.parent / OUTPUT_PATH_TEMPLATES[self.kind].format(stem=lesson_path.stem)
