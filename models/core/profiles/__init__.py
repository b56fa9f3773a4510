"""Maps engines' metric names to signals: the packaged profiles, and the user's own."""

from typing import NamedTuple

from models.core.settings import Settings
from models.core.settings.base import with_packaged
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
    return with_packaged(settings.profiles, Profile, "profiles")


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
