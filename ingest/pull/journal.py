"""The result of each source's last pull. Positions are kept with the loads; nothing here changes a figure."""

import json
import os
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from models.core.home import Home


def read_journal(home: Home, source: str) -> dict[str, Any]:
    try:
        return dict(json.loads((home.path / _file(source)).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def update_journal(home: Home, source: str, **notes: object) -> None:
    file = home.path / _file(source)
    with suppress(OSError):
        file.parent.mkdir(exist_ok=True)
        draft = file.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps(read_journal(home, source) | notes), encoding="utf-8")
        draft.replace(file)


def _file(source: str) -> str:
    return f"pulls/{quote(source, safe='')}.json"
