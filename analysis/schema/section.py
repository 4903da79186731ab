"""The base class of the schema's models, and the conversion of their errors to `InputError`."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from analysis.errors import InputError
from analysis.text import format_suggestion

FORMAT_VERSION = 1


class Section(BaseModel):
    # `--help` reads the fields but validates nothing, so validators are built on first use.
    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    def parse(cls, document: dict[str, Any], origin: str = "") -> Self:
        """Validate `document`. The `InputError` names `origin` and the first invalid key."""
        try:
            return cls.model_validate(document)
        except ValidationError as error:
            error_detail = error.errors()[0]
            key = ".".join(part for part in error_detail["loc"][:2] if isinstance(part, str))
            problem = error_detail["msg"].removeprefix("Value error, ").rstrip(".")
            if error_detail["type"] == "missing" and key == "format":
                problem = f"add the line format = {FORMAT_VERSION}"
            elif error_detail["type"] == "missing":
                problem = "this is missing"
            elif error_detail["type"] == "too_short":
                problem = "list at least one, or leave the key out"
            message = ": ".join(filter(None, (origin, key, problem)))
            raise InputError(message if message.endswith("?") else f"{message}.") from error

    @model_validator(mode="before")
    @classmethod
    def _reject_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                suggestion = format_suggestion(key, list(cls.model_fields))
                raise ValueError(f"unknown key {key!r}. {suggestion}")
        return values
