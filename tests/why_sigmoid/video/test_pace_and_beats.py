"""The `pace` and `beat` options, and the cache keys of the options that adapt a film."""

import pytest

from analysis.errors import InputError
from analysis.lessons.overrides import build_overrides
from scenes.film import Film
from tests.support.scene_capture import build_context
from why_sigmoid.video.chapters import select_chapters
from why_sigmoid.video.pipeline.cache_keys import CacheKeys
from why_sigmoid.video.pipeline.dry_run import dry_run_film

BEAT_KEYS = ["question.story", "question.ask"]


def create_context(lesson="loans", **options):
    return build_context(lesson, **build_overrides(options))


def list_selected_beats(context):
    return [key for chapter in select_chapters(Film, context) for key in chapter.sentences]


@pytest.mark.parametrize("pace", [0.5, 0.8, 1.5])
def test_pace_divides_every_time(pace):
    default_timeline, timeline = (
        dry_run_film(create_context(beat=BEAT_KEYS, pace=value)) for value in (1, pace)
    )
    default_spans, spans = ([*item.beats, *item.cues] for item in (default_timeline, timeline))
    for default_span, span in zip(default_spans, spans, strict=True):
        expected = default_span.start / pace, default_span.end / pace
        assert (span.start, span.end) == pytest.approx(expected, abs=0.15)


@pytest.mark.parametrize("pace", [0.49, 1.51, float("nan"), True, "fast"])
def test_invalid_pace_is_rejected(pace):
    with pytest.raises(InputError, match="pace"):
        create_context(pace=pace)


def test_requested_beats_play_in_script_order():
    context = create_context(beat=["recap.close", "question.ask", "recap.close"])
    assert list_selected_beats(context) == ["question.ask", "recap.close"]
    assert context.file_stem == "beats"


def test_single_requested_beat_names_file():
    assert create_context(beat="outlier.jump").file_stem == "outlier-jump"
    assert create_context(beats=["outlier.jump"]).file_stem == "film"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"beat": "outlier.jumps"}, "no beat 'outlier.jumps'.*outlier.jump"),
        ({"outlier_scenario": "none", "beat": "outlier.jump"}, "this data has no beat outlier.j"),
        ({"beat": "outlier.jump", "skip": "outlier.jump"}, "also listed in `skip`"),
        ({"beat": "outlier.jump", "chapter": "walls"}, "not in the chapters walls"),
    ],
)
def test_requested_beat_that_cannot_be_shown_is_rejected(options, message):
    with pytest.raises(InputError, match=message):
        list_selected_beats(create_context(**options))


def test_each_option_changes_cache_key():
    option_sets = {}, {"pace": 0.8}, {"notation": "w"}, {"terms": {"outlier": "stray"}}
    base_keys = {CacheKeys(create_context(**options)).base_key for options in option_sets}
    assert len(base_keys) == len(option_sets)
    film_keys = {
        CacheKeys(create_context(**{name: BEAT_KEYS})).compute_film_key()
        for name in ("beat", "beats")
    }
    assert len(film_keys) == 2
