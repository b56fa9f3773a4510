"""Which pods make one workload and one replica: the packaged operators, and the user's own."""

import tomllib
from functools import cache
from pathlib import Path

from models.core.settings import Settings
from models.core.settings.base import merge_over_packaged
from models.core.settings.fleets import Operator


def operators(settings: Settings) -> dict[str, Operator]:
    return merge_over_packaged(_packaged(), settings.operators)


@cache
def _packaged() -> dict[str, Operator]:
    tables = tomllib.loads(Path(__file__).with_name("operators.toml").read_text(encoding="utf-8"))
    return {name: Operator(**table) for name, table in tables.items()}
