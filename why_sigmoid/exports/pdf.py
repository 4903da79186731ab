"""PDF compilation with Typst. Text reaches a template as JSON, so it is never parsed as markup."""

import json
import sys
from collections.abc import Mapping

import typst

from assets import ASSETS_DIRECTORY
from why_sigmoid.context import RenderContext
from why_sigmoid.style.typesetting import compile_document


def compile_pdf(
    context: RenderContext,
    template_name: str,
    document_content: Mapping[str, object],
    background_colour: str,
    extra_files: dict[str, bytes] | None = None,
) -> bytes:
    """Return the PDF compiled from the Typst template `template_name` in assets/handout.

    The template reads `document_content` from `content.json`, and `extra_files` by name.
    `background_colour` is the page's hex colour, against which the logo must be visible.

    The PDF conforms to PDF/UA-1. If its text prevents that, as a character without a glyph does,
    it is compiled without the conformance claim, and a notice goes to stderr.
    """
    brand = context.brand
    common_content = {
        "title": context.script.nouns.title,
        "language": context.language.code.partition("-")[0],
        "direction": context.language.direction,
        "fonts": brand.typeface.families,
        "byline": brand.byline,
        "has_logo": brand.logo is not None,
        "logo_alt": context.script.format_text("page.logo_alt"),
    }
    source_files = {
        file.name: file.read_bytes() for file in (ASSETS_DIRECTORY / "handout").glob("*.typ")
    }
    source_files |= {"main.typ": source_files[template_name], **(extra_files or {})}
    source_files["content.json"] = json.dumps(
        {**common_content, **document_content}, allow_nan=False
    ).encode()
    if brand.logo:
        source_files |= brand.logo.build_typst_files(background_colour)
    try:
        return compile_document(source_files, brand.typeface, enforce_pdf_ua=True)
    except typst.TypstError as error:
        pdf_bytes = compile_document(source_files, brand.typeface)
        document_name = template_name.removesuffix(".typ")
        print(f"The {document_name} PDF is not PDF/UA-1: {error.message}", file=sys.stderr)
        return pdf_bytes
