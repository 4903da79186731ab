"""Maps each lesson kind to its findings class, claim table and report builder."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic

from typing_extensions import TypeVar

from analysis.binary.claims import BINARY_CLAIMS
from analysis.binary.findings import BinaryFindings
from analysis.binary.report import build_binary_report
from analysis.claims import Claims, ClaimTable
from analysis.errors import InputError
from analysis.lessons.lesson import Lesson
from analysis.models.coefficient_store import NO_STORE, CoefficientStore
from analysis.multiclass.claims import MULTICLASS_CLAIMS
from analysis.multiclass.findings import MulticlassFindings
from analysis.multiclass.report import build_multiclass_report
from analysis.two_features.claims import TWO_FEATURE_CLAIMS
from analysis.two_features.findings import TwoFeatureFindings
from analysis.two_features.report import build_two_feature_report

AnyFindings = BinaryFindings | TwoFeatureFindings | MulticlassFindings
FindingsT = TypeVar("FindingsT", bound=AnyFindings, default=AnyFindings, covariant=True)
_KindFindings = TypeVar("_KindFindings", bound=AnyFindings, default=AnyFindings)


@dataclass(frozen=True)
class LessonKind(Generic[_KindFindings]):
    """The findings class, claims, report builder and supported outputs of one lesson kind."""

    name: str
    """The value of `Lesson.kind`, and of `kind` in the script and the report."""
    description: str
    """A noun phrase that follows "has" in error messages."""
    example_lesson: str
    findings_class: Callable[[Lesson, CoefficientStore], _KindFindings]
    claims: ClaimTable[_KindFindings]
    build_report: Callable[[_KindFindings], dict[str, Any]]
    """Returns the report's fields that are specific to this kind."""
    feature_count: int = 1
    has_exercises: bool = False
    """Whether the pack has a handout and worked answers."""
    has_playground: bool = False
    """Whether the pack's page has the interactive chart."""

    def build_claims(self, findings: _KindFindings) -> Claims:
        return Claims(self.claims, findings)


BINARY_KIND = LessonKind[BinaryFindings](
    name="line",
    description="one feature and two classes",
    example_lesson="loans",
    findings_class=BinaryFindings,
    claims=BINARY_CLAIMS,
    build_report=build_binary_report,
    has_exercises=True,
    has_playground=True,
)
TWO_FEATURE_KIND = LessonKind[TwoFeatureFindings](
    name="plane",
    description="two features",
    example_lesson="tumour-plane",
    findings_class=TwoFeatureFindings,
    claims=TWO_FEATURE_CLAIMS,
    build_report=build_two_feature_report,
    feature_count=2,
)
MULTICLASS_KIND = LessonKind[MulticlassFindings](
    name="classes",
    description="three classes",
    example_lesson="iris",
    findings_class=MulticlassFindings,
    claims=MULTICLASS_CLAIMS,
    build_report=build_multiclass_report,
)
LESSON_KINDS: dict[str, LessonKind[Any]] = {
    kind.name: kind for kind in (BINARY_KIND, TWO_FEATURE_KIND, MULTICLASS_KIND)
}


def get_lesson_kind(lesson: Lesson) -> LessonKind:
    return LESSON_KINDS[lesson.kind]


def build_findings(lesson: Lesson, store: CoefficientStore = NO_STORE) -> AnyFindings:
    """Return the findings for the kind of `lesson`, reusing any coefficients in `store`."""
    return get_lesson_kind(lesson).findings_class(lesson, store)


def require_kind(lesson: Lesson, kind_name: str | None, requester: str) -> None:
    """Raise an `InputError` that names `requester`, unless `kind_name` is `None` or `lesson`'s."""
    if kind_name and kind_name != lesson.kind:
        expected, actual = LESSON_KINDS[kind_name], get_lesson_kind(lesson)
        raise InputError(
            f"{lesson.origin} has {actual.description}, but {requester} needs a lesson with"
            f" {expected.description}, such as {expected.example_lesson}."
        )
