"""Writes a mapping into `goodspend.toml`, leaving the rest of the file and its comments as they are."""

import shutil
import tomllib
from pathlib import Path

import tomlkit

from models.core.errors import Refused
from models.core.settings.file import read_settings, settings_text
from models.core.settings.imports import Import
from models.core.settings.root import Settings


def save_import(file: Path, name: str, mapping: Import) -> None:
    if not name.strip():
        raise Refused("A saved mapping needs a name.")
    read_settings(file)
    document = tomlkit.parse(settings_text(file))
    imports = document.setdefault("imports", tomlkit.table(is_super_table=True))
    imports[name.strip()] = mapping.model_dump(exclude_defaults=True)
    text = tomlkit.dumps(document)
    Settings.model_validate(tomllib.loads(text))
    target = file.resolve()
    draft = target.with_suffix(".new")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
        draft.write_text(text, encoding="utf-8")
        draft.replace(target)
    except OSError as error:
        raise Refused(
            f"{file} cannot be written: {error.strerror}. Add this to it yourself:\n"
            + tomlkit.dumps({"imports": {name: mapping.model_dump(exclude_defaults=True)}})
        ) from None
