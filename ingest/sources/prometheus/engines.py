"""A pod's gauges, with one series for each of its engines and each request in them once."""

import re
from dataclasses import replace

import numpy as np

from ingest.sources.prometheus.labels import PodSeries
from models.core.rows import grouped
from models.core.settings.telemetry import Profile


def totals(found: list[PodSeries], profile: Profile) -> list[PodSeries]:
    """Without the series that only break down another, as SGLang's do by priority."""

    def is_total(series: PodSeries) -> bool:
        return not any(series.labels.get(name) for name in profile.breakdown_labels)

    with_total = {series.pod for series in found if is_total(series)}
    return [series for series in found if is_total(series) or series.pod not in with_total]


def by_engine(found: list[PodSeries], profile: Profile) -> list[PodSeries]:
    """Each engine's sum. One that serves several models has a copy for each, by which requests find it."""
    engines = grouped(totals(found, profile), lambda series: (series.pod, _engine_of(series, profile)))
    summed = []
    for (_, engine), parts in engines.items():
        times, values = parts[0].times, parts[0].values
        if parts[1:]:
            times, places = np.unique(np.concatenate([one.times for one in parts]), return_inverse=True)
            values = np.bincount(places, np.concatenate([one.values for one in parts])).astype(np.float64)
        models = {one.labels.get(profile.model_label, ""): one for one in parts}
        named = sorted(filter(None, models)) or [""]
        summed += [replace(models[model], times=times, values=values, identity=engine) for model in named]
    return summed


def _engine_of(series: PodSeries, profile: Profile) -> str:
    """Servers on two ports of one pod are two engines, though each calls itself the first."""
    words = [f"{name} {series.labels[name]}" for name in profile.engine_labels if name in series.labels]
    if port := re.search(r":(\d+)$", series.labels.get("instance", "")):
        words.append(f"port {port[1]}")
    return " ".join(words) or "engine"
