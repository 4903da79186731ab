"""The `edit` command as a process."""

import json
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from analysis.errors import InputError
from tests.support.commands import find_interpreter
from tests.support.platforms import NEW_TERMINAL_OPTIONS, send_ctrl_c
from why_sigmoid.editor.server import run_editor


def test_command_serves_on_loopback_without_manim_and_stops_on_ctrl_c(tmp_path):
    with psutil.Popen(
        [sys.executable, "-X", "importtime", "-m", "why_sigmoid", "edit", "iris", "--no-browser"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=(log_file := (tmp_path / "stderr.log").open("wb")),
        encoding="utf-8",
        **NEW_TERMINAL_OPTIONS,
    ) as process:
        try:
            url = urlsplit(process.stdout.readline().strip())
            with closing(HTTPConnection(url.netloc, timeout=120)) as connection:
                connection.request("GET", f"{url.path}api/state")
                state = json.load(connection.getresponse())
            addresses = {entry.laddr.ip for entry in find_interpreter(process).net_connections()}
            children = process.children(recursive=True)
        finally:
            send_ctrl_c(process)
            log_file.close()
        assert (process.stdout.read(), process.wait(30)) == ("", 0)
    log_text = (tmp_path / "stderr.log").read_text("utf-8")
    assert (state["file_name"], state["film"]["kind"]) == ("iris.toml", "classes")
    assert addresses == {"127.0.0.1"} and not psutil.wait_procs(children, timeout=10)[1]
    assert url.path.strip("/") not in log_text and "Traceback" not in log_text
    assert "manim" not in [line.rpartition("|")[2].strip() for line in log_text.splitlines()]


def test_port_in_use_is_reported_before_any_file_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        with pytest.raises(InputError, match=f"Port {port} is in use"):
            run_editor("loans", port, open_browser=False)
    assert not list(tmp_path.iterdir())
