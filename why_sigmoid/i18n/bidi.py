"""Unicode bidi isolates, which keep right-to-left text from reordering adjacent numbers."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

LRI, RLI, FSI, PDI = ISOLATES = "\u2066\u2067\u2068\u2069"
_ISOLATE_DELETION_TABLE = str.maketrans("", "", ISOLATES)


@lru_cache(maxsize=2048)
def contains_rtl(text: str) -> bool:
    return any(unicodedata.bidirectional(character) in ("R", "AL") for character in text)


def isolate_rtl(text: str) -> str:
    """Return `text` wrapped in a first-strong isolate if it contains right-to-left characters, else
    unchanged. Leading and trailing whitespace stays outside the isolate.
    """
    if not contains_rtl(text):
        return text
    return re.sub(r"\S.*\S|\S", f"{FSI}\\g<0>{PDI}", text)


def strip_isolates(text: str) -> str:
    return text.translate(_ISOLATE_DELETION_TABLE)


def balance_isolates(lines: Iterable[str]) -> Iterator[str]:
    """Yield each of `lines` with its isolates balanced: an isolate that spans a line break is
    closed at the end of the line and reopened on the next.
    """
    open_isolates = ""
    for line in lines:
        line, open_isolates = open_isolates + line, ""
        for control_character in re.findall(f"[{ISOLATES}]", line):
            open_isolates = (
                open_isolates[:-1]
                if control_character == PDI
                else open_isolates + control_character
            )
        yield line + PDI * len(open_isolates)
