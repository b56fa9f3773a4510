"""Edits `goodspend.toml`, leaving the rest of the file and its comments as they are."""

import copy
import os
import shutil
import tomllib
from collections.abc import Mapping, MutableMapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable, Table

from models.core.errors import Refused
from models.core.settings.base import name_key

Keys = tuple[str, ...]


class Edit(NamedTuple):
    keys: Keys
    before: Any
    """The value that the editor saw. None means unset, here and in `after`."""
    after: Any

    @property
    def setting(self) -> str:
        return tomlkit.key(self.keys).as_string()

    def reverse(self) -> "Edit":
        return Edit(self.keys, self.after, self.before)


class EditConflict(Refused):
    """Someone else changed the settings in the meantime."""


class Patch(NamedTuple):
    place: str
    lines: str


def value_at(values: Mapping[str, Any], keys: Keys) -> Any:
    found: Any = values
    for key in keys:
        found = found.get(key) if isinstance(found, Mapping) else None
    return found


def existing_key(name: str, entries: Mapping[str, object]) -> str:
    """The key that a team or service already has, so that `Sales` does not get a second table beside `sales`."""
    return next((key for key in entries if name_key(key) == name_key(name)), name.strip())


def edited(text: str, edits: Sequence[Edit]) -> str:
    expected = tomllib.loads(text)
    for edit in edits:
        if value_at(expected, edit.keys) != edit.before:
            raise EditConflict(f"Someone else has changed {edit.setting} since. Nothing was changed; review it again.")
        _put(expected, edit.keys, copy.deepcopy(edit.after))
    with suppress(TOMLKitError, ValueError, KeyError):
        document = tomlkit.parse(text)
        _update(document, expected, depth=0)
        plain = tomlkit.dumps(document)
        for candidate in (_keep_comments(text, plain), plain):
            with suppress(tomllib.TOMLDecodeError):
                if tomllib.loads(candidate) == expected:
                    return candidate
    raise Refused(f"{edits[0].setting} is written in a way that cannot be edited safely. Change it in the file.")


def patches(before: str, after: str) -> list[Patch]:
    """The change as someone makes it by hand, from the bottom up so that the line numbers hold."""
    old, new, found = before.splitlines(), after.splitlines(), []
    for step, first, end, new_first, new_end in _diff(old, new):
        span = f"line {end}" if end == first + 1 else f"lines {first + 1} to {end}"
        where = "at the end" if first == len(old) else f"above line {first + 1}"
        places = {"insert": f"Add {where}", "replace": f"Replace {span} with", "delete": f"Delete {span}"}
        if step in places:
            found.append(Patch(places[step], "\n".join(new[new_first:new_end])))
    return found[::-1]


def is_writable(file: Path) -> bool:
    target = file.resolve()
    if not target.exists():
        return not target.parent.exists() or os.access(target.parent, os.W_OK)
    # The mode is checked too, since root may write to anything.
    return bool(target.stat().st_mode & 0o222) and os.access(target, os.W_OK) and os.access(target.parent, os.W_OK)


def write(file: Path, text: str, mode: int | None = None) -> None:
    """Readers see the old file or the new one, never a part. Without a `mode`, the file keeps its own."""
    target = file.resolve()
    draft = target.with_suffix(".new")
    try:
        draft.touch(mode or 0o666)
        if target.exists() and not mode:
            shutil.copymode(target, draft)
        with draft.open("w", encoding="utf-8") as new:
            new.write(text)
            new.flush()
            os.fsync(new.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _put(values: dict[str, Any], keys: Keys, value: Any) -> None:
    """A table goes with its last setting."""
    key, rest = keys[0], keys[1:]
    if rest:
        table = values.setdefault(key, {})
        _put(table, rest, value)
        value = table or None
    if value is None:
        values.pop(key, None)
    else:
        values[key] = value


def _update(table: MutableMapping[str, Any], wanted: Mapping[str, Any], depth: int) -> None:
    """Touches only the values that differ, so the others keep their layout."""
    for key in [key for key in table if key not in wanted]:
        del table[key]
    is_inline = isinstance(table, InlineTable)
    has_inline_entries = depth > 0 and any(isinstance(entry, InlineTable) for entry in table.values())
    for key, value in wanted.items():
        present = table.get(key)
        if present == value:
            continue
        if isinstance(present, MutableMapping) and isinstance(value, dict):
            _update(present, value, depth + 1)
        elif isinstance(present, AoT) and isinstance(value, list) and len(present) == len(value):
            for entry, own in zip(present, value, strict=True):
                _update(entry, own, depth + 1)
        else:
            table[key] = _item(value, is_inline or has_inline_entries)


def _item(value: Any, is_inline: bool) -> Any:
    if not isinstance(value, dict):
        return value
    is_heading_only = bool(value) and all(isinstance(own, dict) for own in value.values())
    table: InlineTable | Table = tomlkit.inline_table() if is_inline else tomlkit.table(is_heading_only)
    for key, own in value.items():
        table[key] = _item(own, is_inline)
    return table


def _keep_comments(before: str, after: str) -> str:
    """TOML counts the comments below a table as part of it. Keep them, and put new keys above them."""
    old, new = before.splitlines(), after.splitlines()
    lines: list[str] = []
    for step, first, end, new_first, new_end in _diff(old, new):
        added, place = new[new_first:new_end], len(lines)
        if step == "insert" and not "".join(added).lstrip().startswith("["):
            while place and _is_comment_or_blank(lines[place - 1]):
                place -= 1
        lines[place:place] = added
        if step != "equal" and any(line.lstrip().startswith("#") for line in old[first:end]):
            lines += filter(_is_comment_or_blank, old[first:end])
    return "".join(f"{line}\n" for line in lines)


def _is_comment_or_blank(line: str) -> bool:
    return line.strip()[:1] in ("", "#")


def _diff(old: list[str], new: list[str]) -> Sequence[tuple[str, int, int, int, int]]:
    return SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
