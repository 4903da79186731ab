"""The file of worked answers, which is kept outside every pack.

No manifest lists it. Instead, a PDF comment in it records its source and its own checksum.
"""

import itertools
import os
import re
import sys
from pathlib import Path

from analysis.errors import InputError
from why_sigmoid.storage.cache import compute_digest
from why_sigmoid.storage.files import probe_write_access, write_files_atomically
from why_sigmoid.storage.output_directory.manifest import find_enclosing_pack

MARKER_PATTERN = re.compile(rb"%why-sigmoid answers (\w+) (\w+)\n")


def check_answers_path(path: Path, pack_directory: Path | None = None) -> None:
    """Raise `InputError` if `path` is inside `pack_directory` or another pack, is a directory,
    exists but is not an unmodified answers file, or has an unwritable parent.
    """
    resolved_path, pack_directory = path.resolve(), pack_directory and pack_directory.resolve()
    is_inside_pack = pack_directory and resolved_path.is_relative_to(pack_directory)
    if enclosing_pack := pack_directory if is_inside_pack else find_enclosing_pack(path):
        raise InputError(
            f"--answers: {path} would be published with the pack in {enclosing_pack}."
            " Give a file outside that directory."
        )
    if path.is_dir() or (pack_directory and pack_directory.is_relative_to(resolved_path)):
        raise InputError(f"--answers: {path} is a directory. Give a file, such as answers.pdf.")
    if os.path.lexists(path) and _read_source_digest(path) is None:
        raise InputError(
            f"--answers: {path} would be overwritten. why-sigmoid replaces only answers that it"
            " wrote, and that have not changed since. Move or delete it, or give another file."
        )
    try:
        probe_write_access(path.parent)
    except OSError as error:
        raise InputError(f"--answers: cannot write in {path.parent} ({error.strerror}).") from error


def save_answers(pdf_bytes: bytes, path: Path, source_digest: str) -> None:
    """Write `pdf_bytes` to `path`, with a marker that records `source_digest`. An existing file is
    first renamed to `STEM-earlier-N`, unless it is unmodified and has the same digest.
    """
    if os.path.lexists(path) and _read_source_digest(path) != source_digest:
        candidate_paths = (
            path.with_stem(f"{path.stem}-earlier-{suffix_number}")
            for suffix_number in itertools.count(1)
        )
        backup_path = path.rename(
            next(name for name in candidate_paths if not os.path.lexists(name))
        )
        print(f"Earlier answers are kept in {backup_path}", file=sys.stderr)
    # A comment after the cross-reference table shifts none of its offsets.
    index = pdf_bytes.rindex(b"startxref")
    marker_bytes = f"%why-sigmoid answers {source_digest} {compute_digest(pdf_bytes)}\n".encode()
    write_files_atomically({path: pdf_bytes[:index] + marker_bytes + pdf_bytes[index:]})


def _read_source_digest(path: Path) -> str | None:
    """Return the source digest in `path`, or `None` unless it is an unmodified answers file."""
    if path.is_symlink() or not path.is_file():
        return None
    content = path.read_bytes()
    marker_match = MARKER_PATTERN.search(content)
    if marker_match and marker_match[2].decode() == compute_digest(
        MARKER_PATTERN.sub(b"", content)
    ):
        return marker_match[1].decode()
    return None
