"""The encoding of redirected output."""

import io
import sys

import pytest

from why_sigmoid.streams import configure_output_encoding


@pytest.mark.parametrize("stream_name", ["stdout", "stderr"])
@pytest.mark.parametrize(
    ("configured_encoding", "expected_bytes"), [("", b"\xc5\xb7"), ("cp1252", rb"\u0177")]
)
def test_redirected_output_is_utf8_unless_configured(
    monkeypatch, stream_name, configured_encoding, expected_bytes
):
    monkeypatch.setenv("PYTHONIOENCODING", configured_encoding)
    for name in "stdout", "stderr":
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "cp1252"))
    configure_output_encoding()
    stream = getattr(sys, stream_name)
    print("ŷ", end="", file=stream, flush=True)
    assert stream.buffer.getvalue() == expected_bytes
