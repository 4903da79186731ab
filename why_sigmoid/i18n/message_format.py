"""The message template syntax: `{name}` inserts a value, `{name|a|b}` selects a form by a boolean
or a count, and a doubled brace is a literal one.
"""

import re
from collections.abc import Callable, Collection, Iterator

from analysis.errors import InputError
from analysis.text import format_suggestion

MessageArgument = str | int | None
"""A placeholder's value. `None` marks an undefined quantity, such as a flat line's boundary."""
IDENTIFIER_REGEX = r"[A-Za-z_][A-Za-z_0-9]*"
_FORM_REGEX = rf"(?:[^{{}}|]|\{{{IDENTIFIER_REGEX}\}})*"
PLACEHOLDER_PATTERN = re.compile(
    rf"\{{\{{|\}}\}}|\{{({IDENTIFIER_REGEX})((?:\|{_FORM_REGEX}){{2,}})?\}}"
)


def validate_template(
    template: str, allowed_names: list[str], error_prefix: str, plural_form_count: int
) -> None:
    for error_message in find_template_errors(template, allowed_names, plural_form_count):
        raise InputError(f"{error_prefix}: {error_message}")


def find_template_errors(
    template: str,
    allowed_names: list[str],
    plural_form_count: int,
    claim_names: Collection[str] = (),
) -> Iterator[str]:
    """Yield an error message for each unknown placeholder, wrong number of forms or format
    specifier in `template`.

    A choice has two forms or, unless it is on one of `claim_names`, `plural_form_count` forms.
    """
    for name in dict.fromkeys(find_placeholder_names(template)):
        if name not in allowed_names:
            hint = (
                format_suggestion(name, list(dict.fromkeys(allowed_names)))
                if allowed_names
                else "It takes no facts."
            )
            yield f"there is no {{{name}}} to fill in. {hint} For a plain brace, type it twice."
    for match in PLACEHOLDER_PATTERN.finditer(template):
        form_count = len(split_forms(match))
        if form_count > 2 and (match[1] in claim_names or form_count != plural_form_count):
            plural_hint = f", or the language's {plural_form_count} plural forms" * (
                plural_form_count > 2
            )
            yield (
                f"{{{match[1]}}} has {form_count} forms. Give a choice two wordings, as in"
                f" {{count|it|they}}{'' if match[1] in claim_names else plural_hint}."
            )
    if re.search(rf"\{{{IDENTIFIER_REGEX}[|:!]", PLACEHOLDER_PATTERN.sub("", template)):
        yield (
            "write a fact as {count}, with no format, and a choice with"
            " two wordings, as in {count|it|they}."
        )


def format_message(
    template: str, select_form: Callable[[str, int], int], format_argument: Callable[[str], str]
) -> str:
    """Return `template` with its placeholders expanded.

    `select_form(name, form_count)` returns the index of the form for `{name|a|b}`, and
    `format_argument(name)` returns the text for `{name}`.
    """

    def expand_placeholder(match: re.Match[str]) -> str:
        name, plural_forms = match[1], split_forms(match)
        if name is None:
            return match[0][0]
        return (
            format_message(
                plural_forms[select_form(name, len(plural_forms))], select_form, format_argument
            )
            if plural_forms
            else format_argument(name)
        )

    return PLACEHOLDER_PATTERN.sub(expand_placeholder, template)


def split_forms(placeholder_match: re.Match[str]) -> list[str]:
    return (placeholder_match[2] or "").split("|")[1:]


def find_placeholder_names(template: str) -> Iterator[str]:
    for match in PLACEHOLDER_PATTERN.finditer(template):
        if match[1]:
            yield match[1]
            yield from find_placeholder_names(" ".join(split_forms(match)))
