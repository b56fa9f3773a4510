"""Maps engines' metric names to signals: the packaged profiles, and the user's own."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from models.core.settings import Settings
from models.core.settings.telemetry import Profile

BUSY_COUNTERS = ("busy_seconds", "busy_microseconds")
COUNTERS = ("finished", "input_tokens", "reused_input_tokens", "output_tokens")
HISTOGRAMS = ("ttft_seconds", "queue_seconds")
GPU_GAUGES = ("gpu_activity", "gpu_percent")
MOMENTS = ("started_at", "created_at", "scheduled_at", "ready_at")
HEALTH = ("ready", "disruptions")
SIGNALS = (
    *("running", *BUSY_COUNTERS, "waiting", "kv_cache", "awake", *COUNTERS, *HISTOGRAMS),
    *(*GPU_GAUGES, *MOMENTS, *HEALTH, "schedule_active"),
)


class Metric(NamedTuple):
    name: str
    signal: str
    profile: str


def profiles(settings: Settings) -> dict[str, Profile]:
    """The user's first. One named like a packaged profile changes only the keys that it sets."""
    packaged = _packaged()
    own = {
        name: packaged.get(name, one).model_copy(update=one.model_dump(exclude_unset=True))
        for name, one in settings.profiles.items()
    }
    return own | {name: one for name, one in packaged.items() if name not in own}


def metrics(settings: Settings) -> list[Metric]:
    """Every name that is read, the preferred ones first."""
    found: dict[str, Metric] = {}
    for title, profile in profiles(settings).items():
        for signal in SIGNALS:
            for listed in getattr(profile, signal):
                name = f"{listed.removesuffix('_bucket')}_bucket" if signal in HISTOGRAMS else listed
                for spelling in (name, name.replace(":", "_")):
                    found.setdefault(spelling, Metric(spelling, signal, title))
    return list(found.values())


@cache
def _packaged() -> dict[str, Profile]:
    tables = tomllib.loads(Path(__file__).with_name("profiles.toml").read_text(encoding="utf-8"))
    return {name: Profile(**table) for name, table in tables.items()}
