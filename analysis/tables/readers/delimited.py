"""Decodes delimited text and parses it into a grid."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import chardet

from analysis.errors import InputError
from analysis.tables.layout.grid import Grid
from analysis.tables.numerals import is_number
from analysis.tables.readers.separators import detect_separator, split_lines
from analysis.tables.table import HEAD_ROW_COUNT, check_table_size

_ISOLATED_SYMBOL = re.compile(rb"(?<![A-Za-z\x80-\xff])[\x80\xa3\xa5\xb0](?![A-Za-z\x80-\xff])")
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\n])"?[,;\t ]*\n', re.IGNORECASE)
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html|table)", re.IGNORECASE)
_PREFIX_LENGTH = 200_000
# Appended after the last line. It parses as a separate row unless a quotation mark is unclosed.
_SENTINEL = "\x00"


def decode_text(
    source: str, file_bytes: bytes, encoding: str | None, notes: list[str]
) -> io.TextIOWrapper:
    """Return a text stream over `file_bytes`. If `encoding` is None, detect it and append to
    `notes`.
    """
    check_table_size(source, max(file_bytes.count(b"\n"), file_bytes.count(b"\r")) - HEAD_ROW_COUNT)
    if encoding is None:
        encoding_eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
        encoding = chardet.detect(
            _extract_encoding_sample(file_bytes),
            encoding_era=encoding_eras,
            prefer_superset=True,
            empty_input_encoding="cp1252",
        )["encoding"]
        if encoding is None:
            raise _build_not_a_table_error(source)
        if not file_bytes.isascii() and not encoding.lower().startswith("utf"):
            notes.append(f"The text was read as {encoding}. If letters are wrong, give --encoding.")
    try:
        file_bytes.decode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"{source} cannot be read as {encoding}. Save it as CSV (UTF-8), "
            "or name its encoding with --encoding: cp1252 or mac-roman, say."
        ) from None
    return io.TextIOWrapper(io.BytesIO(file_bytes.removeprefix(codecs.BOM_UTF8)), encoding)


def _extract_encoding_sample(file_bytes: bytes) -> bytes:
    """Return the non-ASCII lines of `file_bytes`, without digits, separators or isolated symbols.

    Those bytes would outweigh the few letters that identify the code page.
    """
    if b"\0" in file_bytes:  # UTF-16 cannot be split on byte boundaries
        return file_bytes
    lines = (
        _ISOLATED_SYMBOL.sub(b"", line) for line in file_bytes.splitlines() if not line.isascii()
    )
    non_ascii_lines = islice((line for line in lines if not line.isascii()), 2_000)
    return re.sub(rb"[\t,;.\d]+", b" ", b" ".join(non_ascii_lines))


def read_text_grid(source: str, text: io.TextIOWrapper) -> Grid:
    prefix = text.read(_PREFIX_LENGTH)
    if _MARKUP.match(prefix) or len(_CONTROL_CHARACTER.findall(prefix)) > len(prefix) / 50:
        raise _build_not_a_table_error(source)
    text.seek(0)
    if separator_match := _SEPARATOR_LINE.match(prefix):
        lines: Iterable[str] = chain(["\n"], islice(text, 1, None))
        return Grid(source, _iter_rows(source, lines, separator_match[1]), separator_match[1])
    sample_lines = [line for line in prefix.split("\n") if line.strip()][:HEAD_ROW_COUNT]
    # A spreadsheet that imported each line as one cell pads it with its own separator.
    padding = "".join(
        character
        for character in ";,\t"
        if not any(character in line.rstrip(character) for line in sample_lines)
    )
    lines = text
    if any(line.endswith(tuple(padding)) for line in sample_lines):
        sample_lines = [line.rstrip(padding) for line in sample_lines]
        lines = (line.rstrip(padding + "\n") + "\n" for line in text)
    separator = detect_separator(sample_lines)
    return Grid(source, _iter_rows(source, lines, separator), separator)


def _build_not_a_table_error(source: str) -> InputError:
    return InputError(f"{source} is not a table in text. Save it as CSV (UTF-8), xlsx, xls or ods.")


def _iter_rows(
    source: str, lines: Iterable[str], separator: str
) -> Iterator[tuple[int, list[str]]]:
    """Yield the 1-based starting line number and the cells of each non-blank row of `lines`."""
    reader = split_lines(chain(lines, [_SENTINEL]), separator)
    line_number = 1
    try:
        for row in reader:
            row_text = "".join(row)
            if _SENTINEL in row_text:
                if row == [_SENTINEL]:
                    line_number = reader.line_num + 1
                    continue
                if reader.line_num > line_number:
                    raise _build_unclosed_quote_error(source, line_number)
                raise InputError(
                    f"{source}, row {line_number}: it holds a NUL character. Remove it."
                )
            if reader.line_num > line_number and _has_embedded_row(row, separator):
                raise _build_unclosed_quote_error(source, line_number)
            if row_text.strip():
                yield line_number, row
            line_number = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{source}, row {line_number}: a cell is too long. "
            "Shorten it, or close its quotation mark."
        ) from None


def _has_embedded_row(row: list[str], separator: str) -> bool:
    """Return whether a multiline cell of `row` contains a data row.

    Two unmatched quotation marks merge all the rows between them into one cell.
    """
    inner_rows = (line.split(separator) for cell in row for line in cell.split("\n")[1:])
    return any(len(cells) == len(row) and any(map(is_number, cells)) for cells in inner_rows)


def _build_unclosed_quote_error(source: str, line_number: int) -> InputError:
    return InputError(
        f'{source}, row {line_number}: a quotation mark (") is not closed. Close or remove it.'
    )
