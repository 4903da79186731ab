import re

from tests.support.oracle import count_rows, fit_exact_line, to_fraction
from tests.support.printed_numbers import NUMBER_REGEX, extract_numbers, is_correctly_rounded
from tests.support.script_oracle.cases import (
    CORE_CLAIM_NAMES,
    build_findings_and_script,
    get_core_sentences,
    parametrize_case,
)
from tests.support.script_oracle.expected import compute_expected_claims, compute_expected_facts
from tests.support.script_oracle.oracle import build_oracle
from tests.support.script_oracle.quoted_facts import FACTS_BY_BEAT
from why_sigmoid.i18n.message_format import find_placeholder_names

pytestmark = parametrize_case


def test_claims_match_oracle(case):
    claims = build_findings_and_script(case)[1].claims
    assert {name: claims[name] for name in CORE_CLAIM_NAMES} == compute_expected_claims(
        build_oracle(case)
    )


def test_facts_and_printed_numbers_match_oracle(case):
    script, oracle = build_findings_and_script(case)[1], build_oracle(case)
    expected_facts = compute_expected_facts(oracle)
    for name, expected in expected_facts.items():
        printed_numbers = re.findall(NUMBER_REGEX, script.format_template(f"{{{name}}}"))
        assert len(printed_numbers) == len(expected), name
        if (
            name.endswith("sigmoid_boundary")
            and expected
            and abs(expected[0] - oracle.min_x) > 1e6 * oracle.span
        ):
            # At this distance the printed digits exceed the precision of a numerical fit.
            assert abs(extract_numbers(printed_numbers[0])[0] - expected[0]) < 1e-7 * abs(
                expected[0] - oracle.min_x
            )
            continue
        assert all(map(is_correctly_rounded, printed_numbers, expected)), (
            name,
            printed_numbers,
            expected,
        )
    new_label = max(oracle.predict_label_set(oracle.new_line))
    labels = oracle.majority_label, 1 - oracle.majority_label, oracle.findings.outlier.label
    expected_names = [script.nouns.classes[label] for label in (*labels, 1 - labels[2], new_label)]
    formatted_text = script.format_template(
        "{majority};{minority};{outlier_class};{flipped_class};{new_answer}"
    )
    assert formatted_text.split(";") == expected_names

    expected_facts |= {"0": [0], "1": [1]}
    for key, sentence in get_core_sentences(script).items():
        entry_keys = sentence.variant_key, sentence.variant_key.partition("/")[0], key
        fact_names = next(filter(None, map(FACTS_BY_BEAT.get, entry_keys)), "").split()
        if script.get_template(key) in oracle.findings.lesson.config.sentences.values():
            fact_names = [
                name
                for name in find_placeholder_names(script.get_template(key))
                if name in expected_facts
            ]
        expected = (value for name in fact_names for value in expected_facts.get(name, ()))
        for number in re.findall(NUMBER_REGEX, re.sub("“.*?”", "", sentence.text)):
            assert any(is_correctly_rounded(number, value) for value in expected), (
                key,
                number,
                sentence.text,
            )


def test_sentence_text_is_consistent_with_printed_numbers(case):
    oracle = build_oracle(case)
    for key, sentence in get_core_sentences(build_findings_and_script(case)[1]).items():
        text = sentence.text
        positions = [x for x in re.findall(NUMBER_REGEX, text) if x not in ("0", "0.5", "1")]
        if "outside our data" in text:
            for position in positions:
                is_at_edge = any(
                    is_correctly_rounded(position, x) for x in (oracle.min_x, oracle.max_x)
                )
                assert is_at_edge or not oracle.is_in_data(*extract_numbers(position)), text
        if "where our data ends" in text:
            level = int(key == "walls.pierce_top")
            assert oracle.line.find_crossing(level) in (oracle.min_x, oracle.max_x), text
        if match := re.search(f"from ({NUMBER_REGEX}) to ({NUMBER_REGEX})", text):
            start_value, end_value = extract_numbers(match[0])
            assert start_value != end_value, text
            assert not re.search("shifts right|go up", text) or start_value < end_value, text
            assert "shifts left" not in text or start_value > end_value, text
        if key.startswith("walls.probe"):
            for percentage in extract_numbers(" ".join(re.findall(f"{NUMBER_REGEX}%", text))):
                side = "below" if percentage < 0 else "above" if percentage > 100 else "inside"
                assert key == f"walls.probe_{side}", text


def test_printed_threshold_and_start_position_preserve_predictions(case):
    (findings, script), oracle = build_findings_and_script(case), build_oracle(case)
    assert ("outlier.rescue" in script.sentences) == (
        findings.scenario.kind != "none"
        and oracle.lost_count > 0
        and bool(findings.influence.tuned_threshold)
    )
    if rescue_sentence := script.sentences.get("outlier.rescue"):
        for threshold in extract_numbers(rescue_sentence.text):
            assert 0 < threshold < 1
            assert (threshold * 10**4).denominator == 1
            if rescue_sentence.variant != "say":
                assert not oracle.count_changed_predictions(oracle.new_line, threshold)
            else:
                assert (
                    abs(oracle.new_line.find_crossing(threshold) - oracle.line.boundary)
                    < oracle.span / 100
                )
    if quiet_sentence := script.sentences.get("outlier.quiet"):
        (position,), edge_x = (
            extract_numbers(quiet_sentence.text),
            to_fraction(findings.influence.nearest_edge),
        )
        for step in range(6):
            x = [float(edge_x + (position - edge_x) * step / 5)] * len(findings.outlier)
            assert not oracle.count_changed_predictions(
                fit_exact_line(oracle.rows + count_rows(x, findings.outlier.label))
            )
