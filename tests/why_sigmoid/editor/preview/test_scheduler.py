"""Pre-emption and cancellation, with the scheduler on a thread of this process."""

import time
from multiprocessing import Pipe
from threading import Thread

from why_sigmoid.editor.preview.protocol import Cancellation, Operation, Request
from why_sigmoid.editor.preview.scheduler import Scheduler


def test_preempted_request_resumes_and_cancelled_request_stops(monkeypatch):
    monkeypatch.setattr("why_sigmoid.editor.preview.scheduler.MAX_RESIDENT_BYTES", 0)
    monkeypatch.setattr("why_sigmoid.editor.preview.scheduler.IDLE_SECONDS", 0.2)
    parent_end, child_end = Pipe()
    scheduler, started_ids = Scheduler(child_end, child_end, on_disconnect=lambda: None), []

    def handle_request(request):
        started_ids.append(request.request_id)
        if request.operation is Operation.BUILD_TIMELINE:
            parent_end.send(Request(2, Operation.RENDER_CLIP, None, ()))
            while 2 not in started_ids:
                scheduler.run_checkpoint()
                time.sleep(0.001)
            return "resumed"
        parent_end.send(Cancellation(2))
        while True:
            scheduler.run_checkpoint()
            time.sleep(0.001)

    parent_end.send(Request(1, Operation.BUILD_TIMELINE, None, ()))
    thread = Thread(target=scheduler.serve_requests, args=(handle_request,), daemon=True)
    thread.start()
    # The loop returns once it is idle, because memory use exceeds the limit.
    thread.join(timeout=30)
    assert not thread.is_alive()
    assert started_ids == [1, 2]
    assert parent_end.recv().result == "resumed" and not parent_end.poll()
    parent_end.close()
