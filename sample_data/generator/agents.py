"""Stories of GPUs that wait: for a customer's next message, or for a guess to come true."""

from typing import Any, NamedTuple

import numpy as np

from sample_data.generator.period import HOUR, MINUTE, Numbers, Rhythm, one_at_a_time
from sample_data.generator.world import Workload, World, numbered

SESSION_UTILIZATION = 0.28
UNREVIEWED_DAYS = 5
SUPPORT, SHORT_TURN = "support-agent", "T-10000"
_PRICES = {
    "Alder Bank": 6.0,
    "Birch Air": 4.5,
    "Cedar Retail": 4.5,
    "Elm Games": 1.5,
    "Maple Health": 8.0,
    "Oak Free": 0.0,
}
"""What each made-up customer pays for a resolved ticket."""


class Turns(NamedTuple):
    session: Numbers
    offset: Numbers
    """From the start of its session."""
    seconds: Numbers
    session_seconds: Numbers


def _turns(world: World, sessions: int, mean_turns: int, turn_s: float, pause_s: float) -> Turns:
    counts = 1 + world.random.poisson(mean_turns - 1, sessions)
    session = np.repeat(np.arange(sessions), counts)
    seconds = world.around(turn_s, len(session))
    steps = seconds + world.around(pause_s, len(session), 0.6)
    before = np.cumsum(steps) - steps
    return Turns(session, before - before[np.cumsum(counts) - counts][session], seconds, np.bincount(session, steps))


def support_agent(world: World) -> None:
    """Holds 4 GPUs through each conversation, and uses them for about 28% of it."""
    (pod,) = world.replicas(Workload("support", "support-agent", "customer-support", gpus=4), "us-h100-1")
    world.restart_weekly(pod, load_seconds=80)
    arrivals = world.arrivals(Rhythm(200, night=0.4, weekend=0.7, burst=1.5), lasting=HOUR)
    turns = _turns(world, len(arrivals), 4, turn_s=14, pause_s=14 / SESSION_UTILIZATION - 14)
    starts = one_at_a_time(arrivals, turns.session_seconds + 1, world.period.end)
    ends, tickets = starts + turns.session_seconds, numbered("T-", len(starts))
    world.add("holds", kind="session", pod=pod, start=starts, end=ends, session_id=tickets)
    ticket = tickets[turns.session]
    world.serve(
        starts[turns.session] + turns.offset,
        turns.seconds,
        (3200, 380),
        pod=pod,
        session_id=ticket,
        task_id=ticket,
        step="reason",
    )
    _short_turn(world, pod, starts, ends)

    count = len(tickets)
    customers = np.arange(count) * 7 % 10 % len(_PRICES)
    is_resolved = world.chance(0.88, count)
    graded = {
        "service": np.full(count, "support-agent"),
        "task_id": tickets,
        "finished_at": ends,
        "verdict": np.where(is_resolved, "pass", "fail"),
        "latency_ms": (turns.session_seconds * 1000).round(),
        "task_type": world.random.choice(["billing", "how-to", "refund"], count, p=[0.3, 0.5, 0.2]),
        "review_minutes": np.where(is_resolved, 0, world.around(6, count).round()),
        "customer": np.array([*_PRICES])[customers],
        "value": np.array([*_PRICES.values()])[customers],
    }
    # Most of the last days' verdicts are kept back, in a file to upload.
    is_recent = (ends >= world.period.days_ago(UNREVIEWED_DAYS)) & (np.arange(len(ends)) % 4 > 0)
    world.add("reviews", **{name: values[is_recent] for name, values in graded.items()})
    graded["verdict"] = np.where(is_recent, "pending", graded["verdict"])
    graded["review_minutes"] = np.where(is_recent, np.nan, graded["review_minutes"])
    world.add("outcomes", **graded)


def _short_turn(world: World, pod: str, starts: Numbers, ends: Numbers) -> None:
    """In the last day's longest lull: 0.2 s on one GPU, 2.5 s of tools, and 1 s on all four. It draws no number."""
    lulls = np.where(ends[:-1] > world.period.days_ago(1) + 4 * HOUR, starts[1:] - ends[:-1], 0)
    start = np.ceil(ends[lulls.argmax()]) + 1
    world.add("holds", kind="session", pod=pod, start=start, end=start + 3.7, session_id=SHORT_TURN)
    names = {"pod": pod, "session_id": SHORT_TURN, "task_id": SHORT_TURN, "queue_ms": 0.0, "ttft_ms": 150.0}
    for step, since, until, gpus, tokens in (("retrieve", 0, 0.2, 1.0, 1), ("reason", 2.7, 3.7, 4.0, 30)):
        times = {"start": start + since, "end": start + until}
        world.add("requests", step=step, gpus=gpus, input_tokens=900, output_tokens=tokens, **times, **names)
    result = {"verdict": "pass", "latency_ms": 3700.0, "task_type": "how-to", "review_minutes": 0.0}
    world.add("outcomes", service=SUPPORT, task_id=SHORT_TURN, finished_at=start + 3.7, **result)


def prewarmed_pool(world: World) -> None:
    """A coding assistant guesses a third of its pre-warms wrong; a sales tool, nearly all."""
    for slot in range(3):
        _prewarm(world, slot, "developer-tools", "code-assistant", per_day=19, hit_rate=2 / 3, expiry_s=12 * MINUTE)
    _prewarm(world, 3, "sales", "sales-copilot", per_day=17, hit_rate=1 / 8, expiry_s=30 * MINUTE)


def _prewarm(
    world: World, slot: int, team: str, service: str, *, per_day: int, hit_rate: float, expiry_s: float
) -> None:
    """One GPU's share of the pool: each guess starts a pod, which loads and then serves or expires."""
    arrivals = world.arrivals(Rhythm(per_day, night=0.15, weekend=0.3), lasting=3 * HOUR)
    count = len(arrivals)
    is_hit = world.random.permutation(count) < hit_rate * count
    load_s = world.around(55, count, 0.15)
    warm_s = np.where(is_hit, load_s + world.around(70, count), expiry_s)
    turns = _turns(world, int(is_hit.sum()), 9, turn_s=60, pause_s=80)
    life_s = warm_s.copy()
    life_s[is_hit] += turns.session_seconds
    starts = one_at_a_time(arrivals, life_s + MINUTE, world.period.end)
    pods, sessions = numbered(f"warm-pool-{slot}", count), numbered(f"S-{slot}", count)
    pool = Workload("inference", "warm-pool", "ml-platform", kind="deployment")
    world.run(pool, "us-h100-3", pods, start=np.floor(starts), end=np.ceil(starts + life_s))

    asker = {"team": team, "service": service}
    guess = {"pod": pods, "start": starts, "session_id": sessions, "workload": pool.name, **asker}
    world.add("holds", kind="prewarm", end=starts + warm_s, result=np.where(is_hit, "used", "expired"), **guess)
    world.add("holds", kind="load", end=starts + load_s, **guess)
    claimed, ends = (starts + warm_s)[is_hit], (starts + life_s)[is_hit]
    pods, sessions = pods[is_hit], sessions[is_hit]
    world.add("holds", kind="session", pod=pods, start=claimed, end=ends, session_id=sessions, **asker)
    names: dict[str, Any] = {
        "pod": pods[turns.session],
        "session_id": sessions[turns.session],
        "task_id": sessions[turns.session],
    }
    world.serve(claimed[turns.session] + turns.offset, turns.seconds, (6500, 1500), **names, **asker)
    if service == "code-assistant":
        verdicts = np.where(world.chance(0.79, len(ends)), "pass", "fail")
        world.add("outcomes", service=service, task_id=sessions, finished_at=ends, verdict=verdicts)


def contract_review(world: World) -> None:
    """Always on, for a few clumps of work on each working day."""
    (pod,) = world.replicas(Workload("legal", "contract-review", "legal"), "us-h100-4")
    world.restart_weekly(pod, load_seconds=50)
    clumps = world.arrivals(Rhythm(2.2, night=0, weekend=0), lasting=4 * HOUR)
    turns = _turns(world, len(clumps), 60, turn_s=22, pause_s=25)
    starts = one_at_a_time(clumps, turns.session_seconds, world.period.end)[turns.session] + turns.offset
    world.serve(starts, turns.seconds, (9000, 900), pod=pod)
