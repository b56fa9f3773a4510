"""The connection test: which of the metrics that Goodspend reads a server has had in the last day."""

from datetime import timedelta

from ingest.remote.source import Check
from ingest.sources.prometheus.api import Api, Series
from ingest.sources.prometheus.labels import of_pods
from ingest.sources.prometheus.reading import SET_POD_LABELS
from models.core.days import now
from models.core.errors import Message, Setting
from models.core.names import counted
from models.core.profiles import BUSY_COUNTERS, GPU_GAUGES, Metric, metrics, profiles
from models.core.settings import Settings

_WANTED = (
    (
        ("running", *BUSY_COUNTERS),
        "Running requests",
        Message(
            "Without them, standby needs request records.",
            "Scrape your engine (SGLang needs --enable-metrics, and llama.cpp --metrics),",
            Setting("profiles.NAME", "or name its gauge <how>."),
        ),
    ),
    (("output_tokens",), "Token counts", "Cost per token needs them, or request records with tokens."),
    (("ttft_seconds",), "Times to first token", "Latency needs them, or request records with ttft_ms."),
    (
        GPU_GAUGES,
        "GPU activity figures",
        "Scrape dcgm-exporter, or AMD's exporter, to measure training and batch pods.",
    ),
    (("ready_at",), "Pods' ready times", "Scrape kube-state-metrics 2.8 or later to price cold starts."),
)


def probe(api: Api, settings: Settings) -> list[Check]:
    end, known, by_name = now(), metrics(settings), profiles(settings)
    start = end - timedelta(days=1)
    names = api.names([one.name for one in known], start, end)

    def latest(name: str) -> list[Series]:
        """Searching a whole day is expensive, but a workload may be scaled to zero just now."""
        recent = api.once("last_over_time", name, end - timedelta(minutes=15), end)
        return recent or api.once("last_over_time", name, start, end)

    def check(present: list[Metric], title: str, advice: str) -> Check:
        answers = [(one, latest(one.name)) for one in present]
        named = [(one, of_pods(answer, api.endpoint, by_name[one.profile])) for one, answer in answers]
        if pods := {series.pod for _, found in named for series in found}:
            origins = ", ".join(dict.fromkeys(one.profile for one, found in named if found))
            return Check("found", f"{title} of {counted(len(pods), 'pod')}, from {origins}.")
        if unnamed := [one.name for one, answer in answers if answer]:
            return Check("missing", Message(f"{unnamed[0]} names no workload's pod.", SET_POD_LABELS))
        return Check("missing", Message(f"{title} were not found in the last day.", advice))

    return [
        check([one for one in known if one.signal in signals and one.name in names], title, advice)
        for signals, title, advice in _WANTED
    ]
