"""Queries on the message variants that a cut selects. They are independent of the language."""

import re
from functools import cache

from tests.support.script_oracle.cases import CORE_CHAPTERS, build_findings_and_script
from tests.support.script_oracle.oracle import build_oracle
from why_sigmoid.i18n.message_format import find_placeholder_names
from why_sigmoid.narration.rules import get_variants

CUTS = "standard", "full"
BEAT_BY_LABEL = {
    "recap.labels.line_range": "recap.range",
    "recap.labels.line_outlier": "recap.outlier",
    "recap.labels.sigmoid_outlier": "recap.outlier",
}
"""The labels that state a claim, each with the beat that draws it."""


class CutSelection:
    def __init__(self, case, cut):
        self.script, self.oracle = build_findings_and_script(case)[1], build_oracle(case)
        self.beats = [key for key in self.script.select_beats(cut) if key.startswith(CORE_CHAPTERS)]
        labels = [label for label, beat in BEAT_BY_LABEL.items() if beat in self.beats]
        keys = *self.beats, *labels, *(f"{chapter}.title" for chapter in CORE_CHAPTERS)
        self.texts = {key: self.script.format_text(key) for key in keys}
        self._terms = {
            key: set(re.split("/| and ", self.script.resolver.select_variant(key))) for key in keys
        }

    def match_queries(self, *queries):
        """Return those of `queries` that match the cut.

        The query "key: a, -b" matches if the selected variant of `key` has the term `a` in its
        condition, and not the term `b`.
        """
        return [query for query in queries if self._is_match(*_parse_query(query))]

    def uses_fact(self, key, fact):
        return key in self.texts and fact in find_placeholder_names(self.script.get_template(key))

    def _is_match(self, key, required_terms, excluded_terms):
        return (
            key in self._terms
            and required_terms <= self._terms[key]
            and not excluded_terms & self._terms[key]
        )


@cache
def _parse_query(query):
    key, _, terms = query.partition(": ")
    terms = set(terms.split(", ")) - {""}
    excluded_terms = {term[1:] for term in terms if term.startswith("-")}
    required_terms = {term for term in terms if not term.startswith("-")}
    # A query on a removed variant would never match, which would disable its check.
    known_terms = {term for variant in get_variants(key) for term in re.split("/| and ", variant)}
    assert required_terms | excluded_terms <= known_terms, query
    return key, required_terms, excluded_terms


@cache
def build_selection(case, cut):
    return CutSelection(case, cut)
