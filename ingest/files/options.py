"""The options for reading a file."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import date
from typing import Any, Literal
from zoneinfo import ZoneInfo

from pydantic import ValidationError

from models.core.errors import Flag, Refused
from models.core.settings import Settings
from models.core.settings.imports import Import


@dataclass(frozen=True)
class ReadOptions:
    """The fields from `map` on are those of `[imports.NAME]`, where each is explained."""

    source: str = "files"
    first_day: date | None = None
    last_day: date | None = None
    replace: bool = False
    add: bool = False
    map: Mapping[str, str] = field(default_factory=dict)
    set: Mapping[str, str] = field(default_factory=dict)
    values: Mapping[str, str] = field(default_factory=dict)
    leave_out: Mapping[str, list[str]] = field(default_factory=dict)
    timezone: str | None = None
    dates: Literal["day-first", "month-first"] | None = None
    decimal: Literal["point", "comma"] | None = None
    repeated_hour: Literal["first", "second"] | None = None
    encoding: str | None = None
    sheet: str | None = None
    score: str | None = None
    skip_bad_rows: bool = False

    def zone(self, settings: Settings) -> ZoneInfo:
        return ZoneInfo(self.as_import().timezone or settings.timezone)

    def as_import(self, kind: str | None = None) -> Import:
        chosen = {one.name: getattr(self, one.name) for one in fields(self) if one.name in Import.model_fields}
        if re.search("[\ud800-\udfff]", json.dumps([chosen, self.source], ensure_ascii=False, default=dict)):
            raise Refused("A flag's value is not valid text. Set the terminal's encoding to UTF-8.")
        try:
            return Import(kind=kind, **chosen)
        except ValidationError as error:
            fault = error.errors()[0]
            flag = str(fault["loc"][0]).replace("_", "-")
            raise Refused(f"{fault['msg'].removeprefix('Value error, ')}.", Flag(flag, "Correct it <how>.")) from None

    def over(self, saved: Import) -> "ReadOptions":
        """These options, with defaults from a saved mapping."""
        merged: dict[str, Any] = {}
        for name, value in saved.model_dump(exclude={"kind"}).items():
            own = getattr(self, name)
            if name == "set":
                value = {column: str(constant) for column, constant in value.items()}
            if overriding := {"set": self.map, "map": self.set}.get(name):
                value = {column: one for column, one in value.items() if column not in overriding}
            merged[name] = value | own if isinstance(value, dict) else own or value
        return replace(self, **merged)

    def using(self, name: str, kind: str, settings: Settings) -> "ReadOptions":
        """These options over the mapping saved as `[imports.NAME]`."""
        if name not in settings.imports:
            known = f"There are: {', '.join(settings.imports)}." if settings.imports else "None is saved yet."
            raise Refused(
                f"goodspend.toml has no [imports.{name}]. {known}", Flag("save-import NAME", "Save one <how>.")
            )
        saved = settings.imports[name]
        if saved.kind not in (None, kind):
            raise Refused(f"[imports.{name}] is a mapping for {saved.kind}, not {kind}. Choose another.")
        return self.over(saved)


DEFAULT_OPTIONS = ReadOptions()
