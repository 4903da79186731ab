import pytest

from why_sigmoid.narration.conditions import evaluate_condition
from why_sigmoid.narration.rules import BeatRule, ScriptRules, load_script_rules


def parse_rules(directory, text, key_prefix=""):
    path = directory / "rules.toml"
    path.write_text(text, encoding="utf-8")
    return ScriptRules.from_file(path, key_prefix)


def test_rules_file_is_parsed_into_records_and_variants(tmp_path):
    text = """
    [chapter]
    labels.note.wordings = ["flat", "say"]
    first = {}
    second = { needs = ["first"], optional = true, poster = true, wordings = ["dense", "say"] }
    """
    rules = parse_rules(tmp_path, text, "document.")
    assert rules.chapters["chapter"].beats == {
        "first": BeatRule(),
        "second": BeatRule(needs=("first",), is_optional=True, is_poster=True),
    }
    assert rules.get_variants("document.chapter.first") == ("say",)
    assert rules.get_variants("document.chapter.second") == ("dense", "say")
    assert rules.get_variants("document.chapter.labels.note") == ("flat", "say")


def test_unknown_beat_key_raises_error(tmp_path):
    with pytest.raises(TypeError, match="wehn"):
        parse_rules(tmp_path, "chapter.beat.wehn = 'flat'")


def test_beats_need_only_earlier_beats_of_their_chapter():
    for chapter in load_script_rules().chapters.values():
        beat_names = list(chapter.beats)
        for index, (name, rule) in enumerate(chapter.beats.items()):
            assert set(rule.needs) <= set(beat_names[:index]), name


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("say", True),
        ("not no and yes", True),
        ("yes or no and no", True),
        ("yes or no/no", False),
        ("say/not yes", False),
    ],
)
def test_condition_operators_follow_precedence(condition, expected):
    assert evaluate_condition(condition, {"yes": True, "no": False}.__getitem__) == expected
