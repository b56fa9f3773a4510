"""A model that several teams share. Its engine is scraped, and a gateway logs who called it."""

import numpy as np
import pandas as pd

from sample_data.generator.period import HOUR, MINUTE, Rhythm
from sample_data.generator.world import Workload, World

MODEL = "llama-70b"
SCRAPE_S = 4 * MINUTE
FIRST_TOKEN_BUCKETS_S = (0.1, 0.25, 0.5, 0.75, 1.0, 2.5, np.inf)
CALLERS = (
    ("search", "query-rewriting", Rhythm(320, night=0.3, weekend=0.6), 90),
    ("marketing", "copywriting", Rhythm(170, peak_hour=17, weekend=0.1, burst=4), 160),
    ("sales", "call-notes", Rhythm(130, peak_hour=19, weekend=0.1), 190),
    ("legal", "policy-search", Rhythm(60, weekend=0.05), 130),
)


def shared_pool(world: World) -> None:
    workload = Workload("inference", "shared-llama", "ml-platform", gpus=2)
    pods = world.replicas(workload, "us-h100-2", "us-h100-2")
    for team, service, rhythm, seconds in CALLERS:
        starts = world.arrivals(rhythm, lasting=20 * MINUTE)
        lengths, routed = world.around(seconds, len(starts)), world.random.choice(pods, len(starts))
        names = {"pod": routed, "model": MODEL, "team": team, "service": service}
        world.serve(starts, lengths, (4000, seconds * 40), "gateway", **names)
    for pod, served in world.table("gateway").groupby("pod"):
        _gauges(world, str(pod), served)
        _counters(world, str(pod), served.sort_values("end"))


def _gauges(world: World, pod: str, served: pd.DataFrame) -> None:
    times = np.arange(0, world.period.end + 1, SCRAPE_S)
    outage = world.period.days_ago(9) + 2 * HOUR
    times = times[(times <= outage) | (times >= outage + 3 * HOUR)]
    arrived, admitted, finished = (
        np.searchsorted(np.sort(moments), times, side="right")
        for moments in (served["start"], served["start"] + served["queue_ms"] / 1000, served["end"])
    )
    for name, values in (
        ("vllm:num_requests_running", admitted - finished),
        ("vllm:num_requests_waiting", arrived - admitted),
        (
            "DCGM_FI_PROF_GR_ENGINE_ACTIVE",
            (admitted > finished) * world.random.uniform(0.7, 0.95, len(times)),
        ),
    ):
        world.add("metrics", time=times, pod=pod, name=name, value=values.round(2), model=MODEL)


def _counters(world: World, pod: str, served: pd.DataFrame) -> None:
    """Hourly, to keep the demo small."""
    times = np.arange(0, world.period.end + 1, HOUR)
    finished = np.searchsorted(served["end"], times, side="right")
    for name, bound, added in (
        ("vllm:request_success_total", np.nan, np.ones(len(served))),
        ("vllm:prompt_tokens_total", np.nan, served["input_tokens"]),
        ("vllm:generation_tokens_total", np.nan, served["output_tokens"]),
        *(
            ("vllm:time_to_first_token_seconds_bucket", bound, served["ttft_ms"] <= bound * 1000)
            for bound in FIRST_TOKEN_BUCKETS_S
        ),
    ):
        totals = np.concatenate([[0], np.asarray(added).cumsum()])[finished]
        world.add("metrics", time=times, pod=pod, name=name, le=bound, value=totals, model=MODEL)
