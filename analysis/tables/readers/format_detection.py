"""Decompresses a file and detects its format by content, as many exported "xls" files are text."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from analysis.errors import InputError

MAX_FILE_BYTES = 200_000_000
_DECOMPRESSORS: dict[bytes, Callable[[io.BufferedReader], io.BufferedIOBase]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_SIGNATURES = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "SPSS": rb"\$FL[23]",
    "Stata": rb"<stata_dta>|[h-s][\x01\x02]\x01",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
    "SAS": rb"\x00{12}\xc2\xea\x81\x60",
    "R": rb"RD[ABX][23]\r?\n|X\n\x00{3}[\x02\x03]|B\n[\x02\x03]\x00{3}|A\r?\n[23]\r?\n\d{6}\r?\n",
    "Parquet": rb"PAR1\x15",
    "ARFF": rb"(?i)(?:\xef\xbb\xbf)?(?:\s|%.*+)*+@relation\s",
    "JSON": rb'(?:\xef\xbb\xbf)?\s*+(?:\[\s*+[\[{]|\{\s*+"[^"]*+"\s*+:)',
}


def read_decompressed(path: Path, byte_count: int) -> bytes:
    """Return at most `byte_count` bytes of `path`, after gzip, bzip2 or xz decompression."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a table in it.")
        with path.open("rb") as file:
            for signature, open_compressed in _DECOMPRESSORS.items():
                if re.match(signature, file.peek()):
                    return open_compressed(file).read(byte_count)
            return file.read(byte_count)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the name and the folder.") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or "its compressed data is damaged or incomplete"
        raise InputError(f"{path} cannot be read: {cause}.") from None


def read_table_bytes(path: Path) -> bytes:
    """Return the decompressed content of `path`, which must not exceed `MAX_FILE_BYTES`."""
    file_bytes = read_decompressed(path, MAX_FILE_BYTES + 1)
    if len(file_bytes) > MAX_FILE_BYTES:
        raise InputError(
            f"{path.name} is larger than 200 MB, uncompressed. Keep fewer columns or rows."
        )
    return file_bytes


def detect_format(file_bytes: bytes) -> str:
    """Return a key of `_SIGNATURES`, or "jamovi", "JASP", "xlsb" or "text"."""
    name = next(
        (name for name, signature in _SIGNATURES.items() if re.match(signature, file_bytes)), "text"
    )
    if file_bytes.startswith(b"PK\x03\x04"):
        # The workbook reader reports a damaged or encrypted archive.
        with suppress(BadZipFile, OSError, ValueError, RuntimeError, EOFError, zlib.error):
            return _detect_archive_format(ZipFile(io.BytesIO(file_bytes)))
    return name


def _detect_archive_format(archive: ZipFile) -> str:
    member_names = set(archive.namelist())
    if "internal.sqlite" in member_names:
        return "JASP"
    if "xdata.json" in member_names:  # jamovi, and JASP before it adopted SQLite
        manifests = member_names & {"META-INF/MANIFEST.MF", "manifest.json"}
        is_jasp = any(
            b"jasp" in archive.open(manifest).read(1000).lower() for manifest in manifests
        )
        return "JASP" if is_jasp else "jamovi"
    return "xlsb" if "xl/workbook.bin" in member_names else "workbook"
