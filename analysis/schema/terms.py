"""The `[terms]` section of a lesson file."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from analysis.schema.field_types import Text, wrap_in_list
from analysis.schema.metadata import KeyInfo
from analysis.schema.section import Section

MAX_TERM_LENGTH = 32


def _check_term_forms(forms: tuple[str, ...]) -> tuple[str, ...]:
    if len(forms) not in (1, 2):
        raise ValueError('give a term, or its singular and plural, as in ["anomaly", "anomalies"]')
    if max(map(len, forms)) > MAX_TERM_LENGTH:
        raise ValueError(f"a term can have at most {MAX_TERM_LENGTH} characters")
    return forms


Term = Annotated[tuple[Text, ...], BeforeValidator(wrap_in_list), AfterValidator(_check_term_forms)]
"""The singular, and optionally the plural."""


class TermsSection(Section):
    """The course's own words. Each is a term, or a list of its singular and plural."""

    sigmoid: Annotated[Term | None, KeyInfo("Sigmoid", 'Such as "logistic function".')] = None
    cross_entropy: Annotated[Term | None, KeyInfo("Cross-entropy", 'Such as "log loss".')] = None
    squared_error: Annotated[Term | None, KeyInfo("Squared error", 'Such as "L2 loss".')] = None
    boundary: Annotated[Term | None, KeyInfo("Boundary", 'Such as "cut point".')] = None
    outlier: Annotated[Term | None, KeyInfo("Outlier", 'Such as "extreme value".')] = None

    @property
    def forms_by_name(self) -> dict[str, tuple[str, ...]]:
        """The terms that are set."""
        return {name: forms for name, forms in self if forms}
