import re
from typing import TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A table of `goodspend.toml`. Each field's docstring is its entry in the settings reference."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def known_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone; use a name such as Europe/Berlin") from None


def valid_pattern(pattern: str) -> str:
    try:
        return re.compile(pattern).pattern
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression ({error})") from None


def name_key(name: str) -> str:
    """The form in which names are compared. It equals the SQL macro's, which lowers each letter by itself."""
    return name.strip(" \t\r\n\xa0").replace("İ", "i").replace("Σ", "σ").lower()


def label_key(label: str) -> str:
    """A label's name as OpenCost spells it."""
    return re.sub(r"[^A-Za-z0-9_]", "_", label)


_Entry = TypeVar("_Entry", bound=Section)


def merge_over_packaged(packaged: dict[str, _Entry], own: dict[str, _Entry]) -> dict[str, _Entry]:
    """The user's entries first. One named like a packaged entry changes only the keys that it sets."""
    merged = {
        name: packaged.get(name, one).model_copy(update={key: getattr(one, key) for key in one.model_fields_set})
        for name, one in own.items()
    }
    return merged | {name: one for name, one in packaged.items() if name not in merged}
