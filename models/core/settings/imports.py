"""How to read a foreign file: the flags of `goodspend load`, saved by name."""

import codecs
from typing import Literal

from pydantic import field_validator

from models.core.settings.base import Section, known_zone


class Import(Section):
    kind: str | None = None
    """The only input kind that may use this mapping."""
    map: dict[str, str] = {}
    """Column names, such as `verdict = "Status"`. `""` leaves a column empty."""
    set: dict[str, str | int | float | bool] = {}
    """`column = "value"`, for every row."""
    values: dict[str, str] = {}
    """Translations, such as `Good = "pass"`."""
    leave_out: dict[str, list[str]] = {}
    """Rows to skip, such as `Status = ["spam", "merged"]`."""
    timezone: str | None = None
    dates: Literal["day-first", "month-first"] | None = None
    decimal: Literal["point", "comma"] | None = None
    repeated_hour: Literal["first", "second"] | None = None
    encoding: str | None = None
    sheet: str | None = None
    score: str | None = None
    skip_bad_rows: bool = False
    """As the options of `goodspend load`."""

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        return name and known_zone(name)

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "".encode(name or "utf-8")
            return name and codecs.lookup(name).name
        except (LookupError, ValueError):
            raise ValueError(f"{name!r} is not a text encoding; use a name such as cp1251") from None
