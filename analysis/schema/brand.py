"""The `[brand]` section of a lesson file. docs/brand.md describes it."""

from typing import Annotated

from analysis.schema.field_types import AbsolutePath, Byline, Colour, Font
from analysis.schema.metadata import KeyInfo
from analysis.schema.section import Section


class BrandSection(Section):
    """Your own look. Add logo = "crest.svg" or byline = "Statistics 101".

    Paths are relative to the lesson file. A colour with too little contrast is rejected.
    """

    logo: Annotated[AbsolutePath | None, KeyInfo("Logo", "An SVG or PNG file.")] = None
    byline: Annotated[Byline | None, KeyInfo("Byline", "The course or its author.")] = None
    font: Annotated[Font | None, KeyInfo("Font", "An installed family, or TTF or OTF files.")] = (
        None
    )
    background: Annotated[Colour | None, KeyInfo("Background", "The background.")] = None
    ink: Annotated[Colour | None, KeyInfo("Ink", "Primary text.")] = None
    muted: Annotated[Colour | None, KeyInfo("Muted", "Axes and secondary text.")] = None
    wall: Annotated[Colour | None, KeyInfo("Walls", "The walls at 0 and 1.")] = None
    line: Annotated[Colour | None, KeyInfo("Line", "The linear model.")] = None
    sigmoid: Annotated[Colour | None, KeyInfo("Sigmoid", "The logistic model.")] = None
    threshold: Annotated[Colour | None, KeyInfo("Threshold", "The threshold.")] = None
    danger: Annotated[Colour | None, KeyInfo("Danger", "Errors and impossible values.")] = None
    positive: Annotated[Colour | None, KeyInfo("Positive class", "Class 1.")] = None
    negative: Annotated[Colour | None, KeyInfo("Negative class", "Class 0.")] = None
    third_class: Annotated[Colour | None, KeyInfo("Third class", "The third class.")] = None
