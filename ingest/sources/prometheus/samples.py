"""One metric's samples in flat arrays, and which of them each hour's batch stores."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ingest.sources.prometheus.labels import Pod, PodSeries, bucket_of
from models.core.rows import grouped

Mask = NDArray[np.bool_]
LEAD_MS = 300_000
"""How long before an hour its counters' baseline may have been scraped."""
_WORK_SLOT_MS = 120_000
_TEXT = pa.dictionary(pa.int32(), pa.string())
_DESCRIBED = pa.schema(
    [
        *((name, _TEXT) for name in ("name", "cluster", "namespace", "pod", "model", "series")),
        ("le", pa.float64()),
    ]
)


@dataclass(frozen=True)
class Samples:
    described: pa.Table
    """A row a series."""
    keys: NDArray[np.int64]
    """A hash of each of those rows."""
    series: NDArray[np.int32]
    times: NDArray[np.int64]
    values: NDArray[np.float64]

    @staticmethod
    def of(name: str, found: list[PodSeries], model_label: str | None = None) -> "Samples":
        found = sorted(found, key=lambda one: (one.pod.name, one.identity, bucket_of(one) or 0))
        rows = [(name, *one.pod, one.labels.get(model_label or ""), one.identity, bucket_of(one)) for one in found]
        return Samples(
            pa.table(list(zip(*rows, strict=True)), schema=_DESCRIBED),
            np.frombuffer(
                b"".join(hashlib.blake2b(repr(row).encode(), digest_size=8).digest() for row in rows),
                np.int64,
            ),
            np.repeat(np.arange(len(found), dtype=np.int32), [len(one.times) for one in found]),
            np.concatenate([one.times for one in found]),
            np.concatenate([one.values for one in found]),
        )

    def where(self, kept: Mask) -> "Samples":
        return replace(self, series=self.series[kept], times=self.times[kept], values=self.values[kept])

    def rows(self, kept: Mask) -> pa.Table:
        values = self.values[kept]
        return (
            self.described.take(self.series[kept])
            .append_column("time", pa.array(self.times[kept] * 1000, pa.timestamp("us")))
            .append_column("value", pa.array(values, mask=~np.isfinite(values)))
        )

    def content(self, kept: Mask) -> bytes:
        """The same for the same rows, and far quicker to hash than they are."""
        return self.keys[self.series[kept]].tobytes() + self.times[kept].tobytes() + self.values[kept].tobytes()

    def at(self, times_by_pod: dict[Pod, NDArray[np.int64]]) -> Mask:
        """Which samples were taken at one of their pod's times."""
        pods = zip(*(self.described[name].to_pylist() for name in ("cluster", "namespace", "pod")), strict=True)
        times = np.split(self.times, np.searchsorted(self.series, np.arange(1, len(self.keys))))
        return np.concatenate(
            [np.isin(own, times_by_pod.get(Pod(*pod), ())) for pod, own in zip(pods, times, strict=True)]
        )

    @property
    def is_first(self) -> Mask:
        return np.diff(self.series, prepend=-1).astype(bool)


def whole(samples: Samples, start: int, end: int) -> Mask:
    """With both ends: a sample on the hour closes one period and opens the next."""
    return (samples.times >= start) & (samples.times <= end)


def unless_empty(samples: Samples, start: int, end: int) -> Mask:
    """A queue that stayed empty for the hour needs one sample."""
    inside = (samples.times >= start) & (samples.times < end)
    is_first = samples.is_first | ~np.roll(inside, 1)
    return inside & (is_first | np.isin(samples.series, samples.series[inside & (samples.values != 0)]))


def while_zero(gauges: Samples, start: int, end: int) -> Mask:
    """The hour's zeros, each with the sample before it, which says since when."""
    zeros: Mask = (gauges.times > start) & (gauges.times <= end) & (gauges.values == 0)
    return zeros | np.roll(zeros & ~gauges.is_first, -1)


def around_changes(gauges: Samples, start: int, end: int) -> Mask:
    changed = (gauges.times > start) & (gauges.times <= end) & ~gauges.is_first
    changed &= gauges.values != np.roll(gauges.values, 1)
    return changed | np.roll(changed, -1)


def downsampled(counters: Samples, slot_ms: int, gap_ms: int = LEAD_MS, is_busy: Mask | None = None) -> Samples:
    """Each slot's last sample, and those around a reset or a gap: they give every slot its exact increase.

    Where `is_busy` marks the samples at which the engine had requests, the first count is kept too, and both ends of
    each period in which the counter stood still all the same. So is a sample every two minutes while it moves,
    which shows the gaps between requests too short for the gauge.
    """
    is_finite = np.isfinite(counters.values)
    counters = counters.where(is_finite)
    times, values = counters.times, counters.values
    after_break = counters.is_first | (values < np.roll(values, 1)) | (times - np.roll(times, 1) > gap_ms)
    slots = (times - 1) // slot_ms
    kept = after_break | np.roll(after_break, -1) | (slots != np.roll(slots, -1))
    if is_busy is not None:
        stalled = is_busy[is_finite] & (values == np.roll(values, 1))
        kept |= (stalled != np.roll(stalled, -1)) | ((values > 0) & (np.roll(values, 1) == 0))
        ends = np.flatnonzero(kept | (np.diff((times - 1) // _WORK_SLOT_MS, append=-1) != 0))
        moved = np.diff(values[ends]) != 0
        kept[ends[1:][moved]] = kept[ends[:-1][moved]] = True
    return counters.where(kept)


def means(found: list[PodSeries], step_ms: int, highest: float) -> list[PodSeries]:
    """Each device's mean by step, in the step's middle, whichever exporter read it. Junk off the scale is left out."""
    averaged = []
    for copies in grouped(found, lambda series: (series.pod, series.identity)).values():
        times, values = np.concatenate([one.times for one in copies]), np.concatenate([one.values for one in copies])
        if np.any(is_valid := (values >= 0) & (values <= highest)):
            steps, places = np.unique((times[is_valid] - 1) // step_ms, return_inverse=True)
            mean = np.bincount(places, values[is_valid]) / np.bincount(places)
            averaged.append(replace(copies[0], times=steps * step_ms + step_ms // 2, values=mean))
    return averaged


def with_baseline(counters: Samples, start: int, end: int) -> Mask:
    """The hour's samples and the one before them, so that an hour pulled alone has its whole increase."""
    inside = (counters.times > start) & (counters.times <= end)
    precedes = np.roll(inside & ~counters.is_first, -1)
    return inside | (precedes & (counters.times >= start - LEAD_MS))
