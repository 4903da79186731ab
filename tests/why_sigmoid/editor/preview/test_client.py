"""The client, against a real render process."""

import asyncio

import psutil
import pytest

from analysis.errors import InputError
from why_sigmoid.editor.preview.client import PreviewClient, RequestSuperseded


def test_client_supersedes_requests_and_restarts_a_killed_process(build_source):
    client, source, invalid_source = PreviewClient(), build_source(), build_source(pace=9)

    async def run_requests():
        older_request = asyncio.create_task(client.render_still(source, "recap.close"))
        newer_request = asyncio.create_task(client.render_still(source, "question.hook"))
        with pytest.raises(RequestSuperseded):
            await older_request
        killed_id = client.process_id
        psutil.Process(killed_id).kill()
        assert (await newer_request).startswith(b"\x89PNG")
        assert client.process_id != killed_id
        while not (beats := client.get_timeline(source)["beats"]):
            await asyncio.sleep(0.02)
        assert client.get_thumbnail(beats["question.hook"]["thumbnail"]).startswith(b"\x89PNG")
        with pytest.raises(InputError, match="pace"):
            await client.describe_film(invalid_source)
        assert not client.get_timeline(source)["is_complete"]
        return client.process_id

    try:
        process_id = asyncio.run(asyncio.wait_for(run_requests(), timeout=120))
    finally:
        client.close()
    assert not psutil.pid_exists(process_id)
