"""What a GPU can be doing while it costs money, in the order that tables and charts show it."""

from typing import NamedTuple


class Term(NamedTuple):
    label: str
    definition: str


class State(NamedTuple):
    family: str
    label: str
    definition: str


API_PREFIX = "api:"
"""A hosted API's lines have the cluster `api:PROVIDER`."""

FAMILIES = {
    "working": Term("Working", "A request was in flight, or a training or batch job used the GPU."),
    "warm_hold": Term("Warm hold", "A model was loaded and ready, with nothing to do."),
    "wrong_prewarms": Term("Wrong pre-warms", "A pod was warmed for work that never came."),
    "starts": Term("Starts", "Loading weights, or recovering from a preemption."),
    "unused": Term("Unused", "Capacity that no pod reserved, or that a pod reserved and left inactive or asleep."),
    "other": Term("Other", "Pods without GPUs, cluster overhead, and GPU pods without telemetry."),
    "hosted_api": Term("Hosted APIs", "Calls that an outside provider answered."),
}

STATES = {
    "serving": State("working", "Serving", "A request was in flight."),
    "active": State("working", "Active", "GPU activity in a pod with no serving telemetry."),
    "session_hold": State("warm_hold", "Session hold", "A session's pod between its requests."),
    "standby": State("warm_hold", "Standby", "Loaded weights that nobody had claimed."),
    "prewarm_hit": State("warm_hold", "Pre-warm, used", "A pre-warm that was used."),
    "prewarm_open": State("warm_hold", "Pre-warm, open", "A pre-warm whose verdict is not known."),
    "prewarm_miss": State(
        "wrong_prewarms", "Wrong pre-warm", "A pre-warm that expired, was reassigned or went unused, with its loading."
    ),
    "cold_start": State("starts", "Cold start", "Loading weights."),
    "preemption": State("starts", "Preemption", "Checkpoint, restore and redone work."),
    "idle": State("unused", "Unreserved idle", "Capacity that no pod reserved."),
    "inactive": State("unused", "Inactive", "The rest of an active pod's time."),
    "asleep": State(
        "unused", "Asleep", "An engine was asleep with its weights offloaded, while its pod held the GPUs."
    ),
    "general": State("other", "General", "Pods with no GPU and no telemetry."),
    "overhead": State("other", "Overhead", "The overhead namespaces, and volumes with no pod."),
    "unmeasured": State("other", "Unmeasured", "GPU pods with no telemetry."),
    "api": State("hosted_api", "Hosted API", "A call that an outside provider answered."),
}
