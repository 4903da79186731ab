"""The `formats` extra: the optional packages that read R and Parquet files."""

import os.path
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from analysis.errors import InputError
from analysis.tables.readers.format_detection import detect_format, read_decompressed

_PACKAGE_BY_FORMAT = {"R": "rdata", "Parquet": "pyarrow"}
_SIGNATURE_BYTES = 100


def _find_missing_package(file_format: str) -> str | None:
    package = _PACKAGE_BY_FORMAT.get(file_format)
    return package if package and not find_spec(package) else None


def require_extra(source: str, file_format: str) -> None:
    """Raise InputError if `file_format` needs a package that is not installed."""
    if package := _find_missing_package(file_format):
        raise InputError(
            f"{source} is in {file_format} format, which needs the package {package}.\n"
            "In a clone, give the file to `./run`, which installs the package.\n"
            'Otherwise run `pip install ".[formats]"` in the project\'s directory.'
        )


def is_extra_needed(arguments: Iterable[str]) -> bool:
    """Return whether a table in `arguments`, or in a lesson file there, lacks its package.

    `./run` calls this. Unreadable files are skipped, since the command itself reports them.
    """
    for path in map(Path, filter(os.path.isfile, arguments)):
        with suppress(OSError, ValueError, KeyError, TypeError):
            if path.suffix.lower() == ".toml":
                table = tomllib.loads(path.read_text("utf-8-sig"))["data"]["table"]
                path = path.parent / Path(table).expanduser()
            if _find_missing_package(detect_format(read_decompressed(path, _SIGNATURE_BYTES))):
                return True
    return False
