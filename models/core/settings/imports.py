"""How to read a foreign file: the flags of `goodspend load`, saved by name."""

import codecs
from typing import Literal

from pydantic import field_validator

from models.core.settings.base import Section, known_zone


class Import(Section):
    kind: str | None = None
    """The kind of input that the mapping is for; it is refused for any other."""
    map: dict[str, str] = {}
    """`ours = "theirs"`: the file's column that holds each of ours. `""` leaves ours empty."""
    set: dict[str, str | int | float | bool] = {}
    """`column = "value"`, for every row."""
    values: dict[str, str] = {}
    """`theirs = "ours"`: what a word in the file means, such as `Good = "pass"`."""
    leave_out: dict[str, list[str]] = {}
    """`column = ["value", ...]`: rows that do not count, such as `Status = ["spam", "merged"]`."""
    timezone: str | None = None
    """The zone of times that have none; by default the settings' zone."""
    dates: Literal["day-first", "month-first"] | None = None
    """How to read a date such as 02/11/2026."""
    decimal: Literal["point", "comma"] | None = None
    """The decimal mark, which settles a number such as 1,234."""
    repeated_hour: Literal["first", "second"] | None = None
    """Which is meant by a time that happens twice when the clocks go back."""
    encoding: str | None = None
    """The text encoding, for files that are not UTF-8, UTF-16 or Windows-1252."""
    sheet: str | None = None
    """The sheet of a workbook; by default the one that has the columns."""
    score: str | None = None
    """The scorer that decides, in an evaluation log that has several."""
    skip_bad_rows: bool = False
    """Load the good rows of a file that has bad ones."""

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
