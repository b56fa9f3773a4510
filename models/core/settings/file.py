"""Reads the settings file, and says where it is wrong."""

import codecs
import difflib
import re
import tomllib
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from models.core.errors import Refused
from models.core.settings.base import Section
from models.core.settings.root import Settings


class Invalid(Refused):
    def __init__(self, message: str, faults: Sequence[tuple[list[str], str]]) -> None:
        super().__init__(message)
        self.faults = faults
        """The keys of each setting that is wrong, and why, for a form that has no lines to point to."""


def read_settings(file: Path) -> Settings:
    try:
        return parse_settings(file, settings_text(file))
    except OSError as error:
        raise Refused(f"{file}: {error.strerror}. Check the path and its permissions.") from None


def parse_settings(file: Path, text: str) -> Settings:
    try:
        return Settings.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        quotes = ", with straight quotes" if re.search("[“”„‘’]", text) else ""
        raise Refused(f'{file}: not valid TOML: {error}. Settings look like name = "value"{quotes}.') from None
    except ValidationError as error:
        # A table that may also be a list of tables fails both ways; drop the errors of the unused form.
        faults = [one for one in error.errors() if one["type"] not in ("list_type", "model_type")] or error.errors()
        lines = dict.fromkeys(_error_message(file, text, fault) for fault in faults)
        raise Invalid("\n".join(lines), [(_keys(text, fault), _cause(fault)) for fault in faults]) from None


def settings_text(file: Path) -> str:
    """The file's text however an editor saved it, and nothing if there is no file."""
    try:
        content = file.read_bytes()
    except FileNotFoundError:
        return ""
    try:
        is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = content.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")
    # Text pasted from a web page brings no-break spaces, and macOS keeps accents apart from their letters.
    return unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text).replace("\xa0", " "))


def _keys(text: str, fault: Any) -> list[str]:
    # Pydantic puts the names of a union's members among the keys.
    keys = [key for key in fault["loc"] if isinstance(key, str)]
    return [key for key in keys if key in text or (fault["type"] == "missing" and key == keys[-1])]


def _cause(fault: Any) -> str:
    if fault["loc"] == ("currency",):
        return 'write its three-letter code in capitals, such as "EUR"'
    return str(fault["msg"]).removeprefix("Value error, ")


def _error_message(file: Path, text: str, fault: Any) -> str:
    keys = _keys(text, fault)
    place = f"{file}{_line_of(text, keys)}"
    if fault["type"] == "extra_forbidden":
        known = {name for section in _sections(Section) for name in section.model_fields} - {keys[-1]}
        near = difflib.get_close_matches(keys[-1], known, n=1)
        fix = f"Did you mean {near[0]}?" if near else "Remove it, or move it to the table that it belongs in."
        return f"{place}: unknown setting {'.'.join(keys)}. {fix}"
    cause = _cause(fault)
    return f"{place}: {'.'.join(keys)}: {cause}." if keys else f"{place}: {cause}."


def _line_of(text: str, keys: list[str]) -> str:
    position = 0
    for key in keys:
        found = re.compile(rf"^[^#\n]*?(?<![\w-]){re.escape(key)}(?![\w-])", re.M).search(text, position)
        position = found.start() if found else position
    line = text.count("\n", 0, position) + 1
    return f", line {line}" if keys else ""


def _sections(base: type[Section]) -> list[type[Section]]:
    return [section for child in base.__subclasses__() for section in (child, *_sections(child))]
