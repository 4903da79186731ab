import hashlib
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import huggingface_hub
import pytest

from analysis.errors import InputError
from why_sigmoid.narration.voice import download
from why_sigmoid.narration.voice.download import CONFIG_FILE, MODEL_FILE, fetch_voice_files

FILE_CONTENTS = {MODEL_FILE: b"weights" * 100, CONFIG_FILE: b"{}"}
PINNED_REVISION = download.REVISIONS[0]


class MockHubHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += 1
        revision, _, name = self.path.partition("/resolve/")[2].partition("/")
        content = self.server.revisions.get(revision, {}).get(name, b"")
        self.send_response(200 if content else 403)
        self.send_header("X-Repo-Commit", revision.replace("main", "a" * 40))
        self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def mock_hub(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), MockHubHandler) as server:
        server.revisions, server.requests = (
            {PINNED_REVISION: dict(FILE_CONTENTS), "main": dict(FILE_CONTENTS)},
            0,
        )
        endpoint = f"http://127.0.0.1:{server.server_port}"
        download_from_mock = partial(
            huggingface_hub.hf_hub_download, endpoint=endpoint, token=False
        )
        monkeypatch.setattr(huggingface_hub, "hf_hub_download", download_from_mock)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
        checksums = {
            name: hashlib.sha256(content).hexdigest() for name, content in FILE_CONTENTS.items()
        }
        monkeypatch.setattr(download, "SHA256", checksums)
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def fetch_contents():
    return {name: path.read_bytes() for name, path in fetch_voice_files().items()}


def test_download_is_announced_once_and_then_cached(mock_hub, capsys, caplog):
    caplog.set_level("INFO")
    assert fetch_contents() == FILE_CONTENTS
    request_count = mock_hub.requests
    assert fetch_contents() == FILE_CONTENTS
    assert mock_hub.requests == request_count
    output = capsys.readouterr()
    assert output.err.count("Downloading the voice") == 1
    assert output.out == ""
    assert not caplog.records


def test_pinned_revision_takes_priority_over_main_branch(mock_hub):
    mock_hub.revisions["main"][MODEL_FILE] = b"retrained"
    assert fetch_contents() == FILE_CONTENTS


def test_download_falls_back_to_main_branch(mock_hub):
    del mock_hub.revisions[PINNED_REVISION]
    assert fetch_contents() == FILE_CONTENTS


@pytest.mark.parametrize(
    ("response_body", "cause"), [(b"", "403"), (b"<html>Log in</html>", "wrong checksum")]
)
def test_failed_download_reports_command_and_retry_succeeds(mock_hub, response_body, cause):
    mock_hub.revisions = dict.fromkeys(
        mock_hub.revisions, FILE_CONTENTS | {MODEL_FILE: response_body}
    )
    with pytest.raises(InputError, match=rf"{cause}.*\n.*\./run render --voice"):
        fetch_voice_files()
    mock_hub.revisions[PINNED_REVISION] = FILE_CONTENTS
    assert fetch_contents() == FILE_CONTENTS


def test_corrupt_model_is_downloaded_again(mock_hub):
    fetch_voice_files()[MODEL_FILE].write_bytes(b"weigh")
    assert fetch_contents() == FILE_CONTENTS
