"""A digest of the speech code and its library versions, which invalidates cached speech when either
changes.
"""

from functools import cache
from importlib.metadata import version
from pathlib import Path

from why_sigmoid.storage.cache import compute_digest


@cache
def compute_code_digest(*library_names: str) -> str:
    source_contents = (
        path.read_bytes() for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))
    )
    return compute_digest(*source_contents, *map(version, ("av", *library_names)))
