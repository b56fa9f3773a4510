"""The serving split alone, as a plain script: each team's seconds of a pod, followers included. `FILE OUT`"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.fleet_data import LONE_PODS


def main(file: str, out: str) -> None:
    requests = pd.read_csv(file, usecols=["start", "end", "pod", "team"], engine="pyarrow")
    seconds = pd.Series(0.0, index=requests["team"].unique())
    for name, pod in requests.groupby("pod"):
        times = np.concatenate([pod[edge].to_numpy("datetime64[us]").astype("int64") for edge in ("start", "end")])
        order = np.argsort(times, kind="stable")
        in_flight = np.cumsum(np.repeat([1, -1], len(pod))[order])
        progress = np.zeros(len(times))
        progress[order[1:]] = np.cumsum(np.diff(times[order]) / np.maximum(in_flight[:-1], 1))
        taken = pd.Series((progress[len(pod) :] - progress[: len(pod)]) / 1e6).groupby(pod["team"].to_numpy()).sum()
        pods = 1 if int(str(name).removeprefix("llm").replace("-", "")) < LONE_PODS else 2
        seconds = seconds.add(taken * pods, fill_value=0)
    Path(out).write_text(json.dumps(seconds.to_dict()))


if __name__ == "__main__":
    main(*sys.argv[1:])
