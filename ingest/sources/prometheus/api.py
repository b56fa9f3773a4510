"""Prometheus' query API. An answer that may be incomplete is refused."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ingest.remote.http import Client
from models.core.errors import Refused
from models.core.settings.telemetry import Prometheus

# Thanos and VictoriaMetrics otherwise leave out dead stores, downsample, or shift times. Others ignore these.
_EXACT = {
    "partial_response": "false",
    "dedup": "true",
    "max_source_resolution": "0s",
    "deny_partial_response": "1",
    "nocache": "1",
}


@dataclass(frozen=True)
class Series:
    labels: dict[str, str]
    times: NDArray[np.int64]
    """Unix milliseconds, rising."""
    values: NDArray[np.float64]

    def where(self, kept: NDArray[np.bool_]) -> Self:
        return replace(self, times=self.times[kept], values=self.values[kept])

    def exported(self, label: str) -> str:
        """Prometheus prefixes a target's own label where the scrape adds one of the same name."""
        return self.labels.get(f"exported_{label}") or self.labels.get(label, "")


def millis(moment: datetime) -> int:
    return round(moment.replace(tzinfo=UTC).timestamp() * 1000)


class Api:
    def __init__(self, endpoint: Prometheus, can_halve: bool = False) -> None:
        self.endpoint, self.client, self.can_halve = endpoint, Client(endpoint), can_halve

    def cluster_of(self, series: Series) -> str | None:
        return series.labels.get(self.endpoint.cluster_label or "") or self.endpoint.cluster

    def namespace_of(self, series: Series) -> str | None:
        return next(filter(None, map(series.labels.get, self.endpoint.namespace_labels)), None)

    def names(self, wanted: list[str], start: datetime, end: datetime) -> set[str]:
        """Those of the metrics that may have samples between the times."""
        matchers = ",".join(filter(None, [f'__name__=~"{"|".join(wanted)}"', self.endpoint.selector]))
        query = {"match[]": f"{{{matchers}}}", "start": _seconds(start), "end": _seconds(end)}
        body = self.client.get("/api/v1/label/__name__/values", _EXACT | query, can_halve=self.can_halve)
        return set(wanted).intersection(self._data(body) or ())

    def raw(self, name: str, start: datetime, end: datetime, matcher: str = "") -> list[Series]:
        """The samples as scraped. A range query would invent five minutes of life after a series ends."""
        samples = self._over(name, end - start + timedelta(seconds=1), matcher)
        return self._query("query", samples, time=_seconds(end))

    def stepped(
        self, function: str, name: str, start: datetime, end: datetime, step: timedelta, matcher: str = ""
    ) -> list[Series]:
        """A function of the samples in the step before each time from `start` to `end`."""
        times = {"start": _seconds(start), "end": _seconds(end), "step": str(int(step.total_seconds()))}
        return self._query("query_range", f"{function}({self._over(name, step, matcher)})", **times)

    def once(self, function: str, name: str, start: datetime, end: datetime) -> list[Series]:
        return self._query("query", f"{function}({self._over(name, end - start)})", time=_seconds(end))

    def _over(self, name: str, length: timedelta, matcher: str = "") -> str:
        return f"{name}{{{','.join(filter(None, [matcher, self.endpoint.selector]))}}}[{int(length.total_seconds())}s]"

    def _query(self, path: str, query: str, **times: str) -> list[Series]:
        form = _EXACT | times | {"query": query}
        body = self.client.post(f"/api/v1/{path}", form, can_halve=self.can_halve)
        try:
            found = []
            for one in self._data(body)["result"] or ():
                pairs = np.array([one["value"]], float) if "value" in one else one.get("values", ())
                if len(pairs):  # a series of native histograms has neither
                    seconds, values = pairs.T
                    found.append(Series(one["metric"], np.rint(seconds * 1000).astype(np.int64), values))
        except (KeyError, AttributeError, TypeError, ValueError):
            raise self._not_prometheus() from None
        return found

    def _data(self, body: bytes) -> Any:
        try:
            answer = json.loads(body, object_hook=_with_array)
            status, warnings = answer["status"], answer.get("warnings") or []
        except (ValueError, KeyError, TypeError):
            raise self._not_prometheus() from None
        if status != "success":
            cause = self.client.redact(str(answer.get("error", status)))[:300]
            raise Refused(f"{self.client.address} could not run a query: {cause}. Check the server's log.")
        problems = [str(text) for text in warnings if not str(text).startswith("PromQL info")]
        if problems or answer.get("isPartial"):
            cause = f" ({self.client.redact(problems[0])[:300]})" if problems else ""
            raise Refused(
                f"{self.client.address} gave a partial answer{cause}, which would hide busy time. "
                "It was not stored. Pull again when all of the server's stores are up."
            )
        return answer.get("data")

    def _not_prometheus(self) -> Refused:
        return Refused(
            f"{self.client.address} did not return a Prometheus response. Check the url: it ends before "
            "/api/v1, and Mimir's ends in /prometheus."
        )


def _seconds(moment: datetime) -> str:
    return str(millis(moment) // 1000)


def _with_array(parsed: dict[str, Any]) -> dict[str, Any]:
    """Called for each series as it is parsed, since lists of samples take many times an array's memory."""
    return parsed | {"values": np.array(parsed["values"], float)} if isinstance(parsed.get("values"), list) else parsed
