"""Delivery of progress reports to observers."""

from why_sigmoid.progress import Stage, observe_progress, poll_progress, report_progress


def test_observer_receives_polled_reports_only_within_its_block():
    reports = []
    with (
        observe_progress(lambda *report: reports.append(report)),
        poll_progress(Stage.RENDERING, lambda: 0.5),
    ):
        pass
    report_progress(Stage.EXPORTING)
    assert (reports[0], reports[-1]) == ((Stage.RENDERING, 0), (Stage.RENDERING, 0.5))
