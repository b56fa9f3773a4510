"""What people would have added by hand: last month's invoices, prices, a reservation, load tests and a decision."""

from datetime import date, datetime, time, timedelta

import numpy as np
import pandas as pd

from models.planning.candidates import Recommendation
from models.planning.decisions import Advice, id_of
from sample_data.generator.fleet import OWNED, RATE_CARD, RESIZED_DAYS_AGO
from sample_data.generator.owned import HOSTED_MODEL, PROVIDER, TOKEN_PRICES
from sample_data.generator.period import HOUR, MINUTE, Period
from sample_data.generator.world import World

# cluster, item, and its amount as a share of what the ledger reckons
INVOICE_ITEMS = (
    ("prod-us", "cloud bill", 1.041),
    ("prod-us", "credits", -0.062),
    ("prod-eu", "cloud bill", 1.028),
    ("research", "lease", 0.87),
    ("research", "power", 0.15),
    (OWNED, "depreciation", 0.81),
    (OWNED, "power and hosting", 0.2),
    (f"api:{PROVIDER}", "usage", 1.06),
)

# workload, model, hardware, and how many replicas' worth of traffic its busiest minute is
LOAD_TESTED = (("search-answers", "qwen-32b", "1 x L40S", 1.5), ("translation", "gemma-9b", "1 x L4", 2.3))


def invoices(period: Period, nodes: pd.DataFrame, hosted: pd.DataFrame) -> pd.DataFrame:
    start, end = period.midnight(period.last_month), period.midnight(period.today.replace(day=1))
    billed = nodes[nodes["hour"].between(start // HOUR, end // HOUR, inclusive="left")]
    cost = (billed["paid_for_gpus"] + billed["host_cost"]).groupby(billed["cluster"]).sum().to_dict()
    tokens = hosted[hosted["start"].between(start, end)][["input_tokens", "output_tokens"]].sum()
    cost[f"api:{PROVIDER}"] = tokens.to_numpy() @ [*TOKEN_PRICES.values()] / 1e6
    rows = [(f"{period.last_month:%Y-%m}", name, item, cost[name] * share) for name, item, share in INVOICE_ITEMS]
    return pd.DataFrame(rows, columns=["month", "cluster", "item", "amount"]).round(2)


def rates(period: Period) -> pd.DataFrame:
    cards = [{"cluster": OWNED, "gpu_model": f"*{card}*", "gpu_hourly": rate} for card, rate in RATE_CARD.items()]
    return pd.DataFrame([*cards, {"model": HOSTED_MODEL, **TOKEN_PRICES}]).assign(starts=str(period.first_day))


def tariffs(period: Period) -> pd.DataFrame:
    """A little under what the shared pool costs."""
    prices = {"input_per_million": 23, "output_per_million": 92}
    return pd.DataFrame([{"starts": str(period.first_day), "workload": "prod-us/inference/shared-llama", **prices}])


def reservations(period: Period) -> pd.DataFrame:
    """The team holds only one of them."""
    gpus = {"team": "analytics", "gpus": 2, "cluster": OWNED, "gpu_model": "*L40S*"}
    return pd.DataFrame([{"starts": str(period.first_day), **gpus}])


def accepted_advice(today: date) -> tuple[Advice, datetime, str]:
    """The resizing of `doc-extraction`, with its time and a note."""
    action, claims = "Resize doc-extraction: 4 → 3 replicas", frozenset({("prod-eu/documents/doc-extraction", None)})
    advice = Advice(
        id=id_of(Recommendation(action, 1, "", "capacity", claims)),
        action=action,
        planner="capacity",
        monthly_saving=730 * 0.4725,  # an L4 and its part of the host
        claims=claims,
        services=("doc-extraction",),
        clusters=("prod-eu",),
        team="documents",
    )
    made_at = datetime.combine(today - timedelta(days=RESIZED_DAYS_AGO), time())
    return advice, made_at, "The fourth replica was never needed at the peak."


def load_tests(world: World) -> pd.DataFrame:
    """A sweep of one replica for each workload, which falls behind above its fourth rate."""
    requests = world.table("requests")
    for workload, model, hardware, replicas_at_peak in LOAD_TESTED:
        served = requests[requests["pod"].str.startswith(workload)]
        sustainable = (served["start"] // MINUTE).value_counts().max() / MINUTE / replicas_at_peak
        world.add(
            "loadtests",
            workload=workload,
            model=model,
            hardware=hardware,
            settings="fp8, max-num-seqs 16",
            request_rate=(sustainable * np.array([0.25, 0.5, 0.75, 1, 1.3, 1.6])).round(3),
            throughput=(sustainable * np.array([0.25, 0.5, 0.747, 0.99, 1.12, 1.14])).round(3),
            completed=[300, 300, 300, 300, 300, 291],
            failed=[0, 0, 0, 0, 0, 9],
            input_tokens=round(served["input_tokens"].mean(), -2),
            output_tokens=round(served["output_tokens"].mean(), -2),
            ttft_ms=[520, 610, 760, 1150, 6400, 23_000],
            tpot_ms=[27, 29, 33, 39, 55, 61],
            percentile=95,
            pass_rate=0.94,
            tested_at=world.period.days_ago(8) + 6 * HOUR,
        )
    return world.table("loadtests")
