import pytest

from analysis.claims import Claims
from analysis.kinds import LESSON_KINDS, build_findings, get_lesson_kind
from analysis.lessons.loading import load_lesson


@pytest.mark.parametrize("kind", LESSON_KINDS.values(), ids=LESSON_KINDS)
def test_example_lesson_has_its_kind_findings_and_claims(kind):
    lesson = load_lesson(kind.example_lesson)
    findings = build_findings(lesson)
    assert get_lesson_kind(lesson) is kind
    assert isinstance(findings, kind.findings_class)
    assert len(findings.feature_datasets) == kind.feature_count
    assert {type(claim_value) for claim_value in kind.build_claims(findings).values()} == {bool}


@pytest.mark.parametrize("kind", LESSON_KINDS.values(), ids=LESSON_KINDS)
def test_each_claim_has_its_own_predicate(kind):
    assert len(set(kind.claims.values())) == len(kind.claims)


def test_claims_evaluate_a_predicate_once_and_only_on_access():
    predicate_calls = []
    claims = Claims({"first": predicate_calls.append, "second": predicate_calls.append}, "subject")
    assert list(claims) == ["first", "second"] and "first" in claims and "third" not in claims
    assert not predicate_calls
    assert claims["first"] is claims["first"] is False
    assert predicate_calls == ["subject"]
