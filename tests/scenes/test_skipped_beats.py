"""Any beat can be skipped or shown alone, and no frame depends on earlier frames."""

from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest

from tests.support.scene_capture import build_context, capture_scene

# isort: split
from scenes.film import Film
from scenes.outlier import Outlier
from scenes.walls import Walls
from tests.support.scene_capture import capture_snapshot
from tests.support.scene_checks.film_captures import capture_film
from tests.support.scene_checks.layout_checks import find_violations
from tests.support.sweeps import build_sweep_parameters
from why_sigmoid.video.pipeline.dry_run import dry_run_film

BEAT_KEYS = list(build_context().script.sentences)
CHAPTERS = Film.get_chapter_classes(build_context(cut="full"))


class StopCaptureError(Exception):
    """Raised to stop a chapter after the last requested beat."""


def are_paths_equal(actual_paths, expected_paths):
    actual_paths, expected_paths = (
        sorted(paths, key=lambda path: path.z_index) for paths in (actual_paths, expected_paths)
    )
    return len(actual_paths) == len(expected_paths) and all(
        (actual.colour, actual.curves.shape) == (expected.colour, expected.curves.shape)
        and abs(actual.opacity - expected.opacity) < 1e-6
        and np.abs(actual.curves - expected.curves).max() < 0.02
        for actual, expected in zip(actual_paths, expected_paths, strict=True)
    )


def render_beat_frames(chapter, beat_keys):
    """Play only the beats `beat_keys` of the class `chapter`, asserting a valid layout at each
    beat's end. Return a (beat, first frame, last frame) tuple per key, with 320×180 frames.
    """
    first_frames, captured_frames = {}, []

    class RecordingChapter(chapter):
        def compile_animation_data(self, *args, **kwargs):
            if (beat := self.renderer.beat) and beat.key in beat_keys:
                first_frames[beat.key] = first_frames.get(beat.key) or self.renderer.render_still(
                    self, ""
                )
            return super().compile_animation_data(*args, **kwargs)

    def record_beat_end(scene):
        beat = scene.renderer.beat
        captured_frames.append(
            (beat, first_frames[beat.key], scene.renderer.render_still(scene, ""))
        )
        snapshot = capture_snapshot(scene.mobjects, beat.key, is_beat_end=True)
        assert snapshot.visible_paths and find_violations(snapshot, (1920, 1080)) == []
        if beat.key == beat_keys[-1]:
            raise StopCaptureError

    with suppress(StopCaptureError):
        context = build_context(skip=[key for key in BEAT_KEYS if key not in beat_keys])
        dry_run_film(context, record_beat_end, scene_class=RecordingChapter, pixel_size=(320, 180))
    assert [beat.key for beat, _, _ in captured_frames] == beat_keys
    return captured_frames


def get_beat_keys(chapter):
    return [key for key in BEAT_KEYS if key.startswith(f"{chapter.name}.")]


@pytest.mark.parametrize("chapter", build_sweep_parameters(CHAPTERS, [Outlier, Walls]))
def test_skipping_beats_causes_no_visual_discontinuity(chapter):
    """With alternate beats skipped, adjacent beats are joined by a dissolve, or their adjoining
    frames differ by less than 48 of 255 in every channel.
    """
    beat_keys = get_beat_keys(chapter)
    for selected_keys in beat_keys[::2], beat_keys[1::2]:
        for (previous_beat, _, last_frame), (next_beat, first_frame, _) in pairwise(
            render_beat_frames(chapter, selected_keys)
        ):
            has_dissolve = next_beat.start - previous_beat.end > 0.5
            max_difference = np.abs(np.array(last_frame, int) - np.array(first_frame)).max()
            assert has_dissolve or max_difference < 48, f"a discontinuity before {next_beat.key}"


@pytest.mark.thorough
@pytest.mark.parametrize("chapter", CHAPTERS)
def test_each_beat_plays_in_isolation(chapter):
    for key in get_beat_keys(chapter):
        ((beat, _, _),) = render_beat_frames(chapter, [key])
        assert beat.start == 0 and beat.end >= 1


@pytest.mark.thorough
def test_frame_is_independent_of_previously_drawn_frames():
    """The default run checks this by shot hashes, in video/renderers/test_canvas.py."""
    dense_snapshots = {
        (snapshot.frame_index, snapshot.is_beat_end): snapshot
        for snapshot in capture_film("loans").snapshots
    }
    sparse_snapshots = capture_scene(build_context(cut="full"), samples_per_animation=1).snapshots
    assert len(sparse_snapshots) < len(dense_snapshots) / 2
    assert [
        str(snapshot)
        for snapshot in sparse_snapshots
        if not are_paths_equal(
            snapshot.visible_paths,
            dense_snapshots[snapshot.frame_index, snapshot.is_beat_end].visible_paths,
        )
    ] == []
