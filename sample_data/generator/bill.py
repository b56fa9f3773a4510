"""What OpenCost would have measured: a row for each pod and hour, and for each node and hour."""

import numpy as np
import pandas as pd

from sample_data.generator.fleet import NODES
from sample_data.generator.period import HOUR
from sample_data.generator.world import World


def pod_hours(world: World) -> pd.DataFrame:
    pods = world.table("pods")
    first, last = pods["start"] // HOUR, (pods["end"] - 1) // HOUR
    rows = pods.loc[pods.index.repeat((last - first + 1).astype(int))]
    rows["hour"] = (rows["start"] // HOUR + rows.groupby(level=0).cumcount()).astype(int)
    rows = rows.reset_index(drop=True)
    rows["start"] = np.maximum(rows["start"], rows["hour"] * HOUR)
    rows["end"] = np.minimum(rows["end"], (rows["hour"] + 1) * HOUR)
    lived = (rows["end"] - rows["start"]) / HOUR
    rows["cluster"] = rows["node"].map(lambda name: NODES[name].cluster)
    rows["gpu_hours"] = lived * rows["gpus"]
    rows["gpu_cost"] = rows["gpu_hours"] * rows["node"].map(lambda name: NODES[name].gpu_hourly)
    rows["host_cost"] = lived * rows["host_hourly"]
    jitter = world.random.normal(1, 0.03, len(rows))
    rows["activity"] = (rows["activity"].fillna(_serving_activity(world, rows)) * jitter).clip(0, 1)
    return rows


def _serving_activity(world: World, rows: pd.DataFrame) -> "pd.Series[float]":
    """GPU activity follows the time that requests were in flight. It is unknown for other pods."""
    served = pd.concat([world.table(name)[["pod", "start", "end"]] for name in ("requests", "gateway")])
    hours = (served["start"] // HOUR).astype(int).rename("hour")
    seconds = (served["end"] - served["start"]).groupby([served["pod"].to_numpy(), hours.to_numpy()]).sum()
    in_flight = seconds.reindex(pd.MultiIndex.from_frame(rows[["pod", "hour"]]), fill_value=0).to_numpy()
    activity = pd.Series(0.9 * (1 - np.exp(-in_flight / (rows["end"] - rows["start"]))))
    return activity.where(rows["pod"].isin(served["pod"].unique()) | (rows["kind"] == "deployment"))


def node_hours(world: World) -> pd.DataFrame:
    return pd.concat(
        pd.DataFrame(
            {
                "hour": node.hours(world.period),
                "cluster": node.cluster,
                "node": node.name,
                "gpu_cost": node.gpus * node.gpu_hourly,
                "paid_for_gpus": node.paid_for_gpus,
                "host_cost": node.host_hourly,
            }
        )
        for node in NODES.values()
    )


def idle_hours(nodes: pd.DataFrame, pods: pd.DataFrame) -> pd.DataFrame:
    """By cluster and hour, what the nodes cost and no pod reserved."""
    paid, reserved = (rows.groupby(["cluster", "hour"])[["gpu_cost", "host_cost"]].sum() for rows in (nodes, pods))
    return paid.sub(reserved, fill_value=0).clip(lower=0).reset_index()
