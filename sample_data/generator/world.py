"""What the demo's stories are written into: pods, and the rows of each kind of input."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from sample_data.generator.fleet import NODES
from sample_data.generator.period import DAY, HOUR, Numbers, Period, Rhythm

SEED = 2
RESERVED_SHARE = 0.75
"""How much of a GPU's share of its node's CPUs and memory a pod asks for."""


@dataclass(frozen=True)
class Workload:
    namespace: str
    name: str | None
    """Its controller's, if it has one."""
    team: str | None
    gpus: int = 1
    kind: str | None = "statefulset"
    labels: dict[str, str] = field(default_factory=dict)


@dataclass
class World:
    period: Period
    random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(SEED))
    _parts: defaultdict[str, list[pd.DataFrame]] = field(default_factory=lambda: defaultdict(list))

    def add(self, table: str, **columns: Any) -> pd.DataFrame:
        is_one_row = not any(np.ndim(values) for values in columns.values())
        self._parts[table].append(pd.DataFrame([columns] if is_one_row else columns))
        return self._parts[table][-1]

    def table(self, name: str) -> pd.DataFrame:
        return pd.concat(self._parts[name], ignore_index=True)

    def run(self, workload: Workload, node: str, pod: Any, **other: Any) -> None:
        """Pods on a node: for as long as it is there, unless `start` and `end` say otherwise."""
        host = NODES[node]
        usual = {
            "service": workload.name,
            "start": 0,
            "end": host.end(self.period),
            "activity": np.nan,
            "host_hourly": host.host_hourly * RESERVED_SHARE * workload.gpus / max(host.gpus, 1),
        }
        own = {"team": workload.team, "service": (usual | other)["service"]}
        labels = json.dumps({name: value for name, value in own.items() if value} | workload.labels)
        self.add("pods", **vars(workload) | {"labels": labels}, node=node, pod=pod, **usual | other)

    def replicas(self, workload: Workload, *nodes: str) -> Numbers:
        pods = np.array([f"{workload.name}-{number}" for number in range(len(nodes))])
        for node, pod in zip(nodes, pods, strict=True):
            self.run(workload, node, str(pod))
        return pods

    def arrivals(self, rhythm: Rhythm, lasting: float = 300) -> Numbers:
        """Start times that leave `lasting` seconds before the period's end."""
        times = rhythm.arrivals(self.period, self.random)
        return times[times < self.period.end - lasting]

    def around(self, mean: float, count: int, spread: float = 0.4) -> Numbers:
        return self.random.lognormal(np.log(mean) - spread**2 / 2, spread, count)

    def chance(self, probability: float | Numbers, count: int) -> Numbers:
        return np.asarray(self.random.random(count) < probability)

    def serve(
        self, start: Numbers, seconds: Numbers, tokens: tuple[int, int], table: str = "requests", **other: Any
    ) -> pd.DataFrame:
        """Requests with the given mean input and output tokens. Longer ones wrote more."""
        count, seconds = len(start), np.minimum(seconds, self.period.end - start - 1)
        queue_ms = other.pop("queue_ms", self.around(25, count, 0.8)).round()
        input_tokens = self.around(tokens[0], count).astype(int)
        return self.add(
            table,
            start=start,
            end=start + seconds,
            input_tokens=input_tokens,
            output_tokens=(tokens[1] * seconds / seconds.mean()).astype(int),
            queue_ms=queue_ms,
            ttft_ms=(queue_ms + self.around(90, count) + input_tokens / 14).round(),
            **other,
        )

    def restart_weekly(self, pod: str, load_seconds: float, quiet_hour: int = 3) -> None:
        start = np.arange(DAY + quiet_hour * HOUR, self.period.end, 7 * DAY)
        self.add("holds", kind="load", pod=pod, start=start, end=start + self.around(load_seconds, len(start), 0.1))


def numbered(prefix: str, count: int) -> Numbers:
    return np.array([f"{prefix}{number}" for number in range(10_001, 10_001 + count)], dtype=object)
