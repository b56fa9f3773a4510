"""A model that several teams share. Its engine is scraped, and a gateway logs who called it."""

import numpy as np
import pandas as pd

from sample_data.generator.period import HOUR, MINUTE, Numbers, Rhythm
from sample_data.generator.world import Workload, World

MODEL = "llama-70b"
SCRAPE_S = 4 * MINUTE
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
        _scrape(world, str(pod), served.sort_values("end"))


def _scrape(world: World, pod: str, served: pd.DataFrame) -> None:
    times = np.arange(0, world.period.end + 1, SCRAPE_S)
    outage = world.period.days_ago(9) + 2 * HOUR
    times = times[(times <= outage) | (times >= outage + 3 * HOUR)]
    finished = np.searchsorted(served["end"], times, side="right")

    def running_total(column: str) -> Numbers:
        return np.asarray(np.concatenate([[0], served[column].cumsum()])[finished])

    series = {
        "vllm:num_requests_running": np.searchsorted(np.sort(served["start"]), times, side="right")
        - finished,
        "vllm:request_success_total": finished,
        "vllm:prompt_tokens_total": running_total("input_tokens"),
        "vllm:generation_tokens_total": running_total("output_tokens"),
    }
    for name, values in series.items():
        world.add("metrics", time=times, pod=pod, name=name, value=values.astype(float), model=MODEL)
