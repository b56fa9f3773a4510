import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar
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


@lru_cache(maxsize=4096)
def label_key(label: str) -> str:
    """A label's name as OpenCost spells it."""
    return re.sub(r"[^A-Za-z0-9_]", "_", label)


def best_match(name: str, patterns: Iterable[str]) -> str | None:
    """Of the patterns that fit, in which `*` stands for anything, the name itself wins, and then the longest."""
    fitting = (one for one in patterns if re.fullmatch(re.escape(one).replace(r"\*", ".*"), name))
    return min(fitting, key=lambda one: (one != name, -len(one), one), default=None)


_Entry = TypeVar("_Entry", bound=Section)


def with_packaged(own: dict[str, _Entry], entry_type: type[_Entry], folder: str) -> dict[str, _Entry]:
    """The user's entries, then the packaged ones. One named like a packaged entry changes only the keys it sets."""
    packaged = _packaged(folder, entry_type)
    merged = {
        name: packaged.get(name, one).model_copy(update={key: getattr(one, key) for key in one.model_fields_set})
        for name, one in own.items()
    }
    return merged | {name: one for name, one in packaged.items() if name not in merged}


@cache
def _packaged(folder: str, entry_type: type[Section]) -> dict[str, Any]:
    text = (Path(__file__).parents[1] / folder / f"{folder}.toml").read_text(encoding="utf-8")
    return {name: entry_type(**table) for name, table in tomllib.loads(text).items()}
