"""The agents' spans of the last days, as OTLP JSON Lines. Each call is also in a request log, under the same id."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sample_data.generator.agents import SHORT_TURN, SUPPORT
from sample_data.generator.period import Period

TRACED_DAYS = 3
_TOOLS: dict[str, list[tuple[str, float, float, float]]] = {
    # name, share of turns, mean seconds, share that fail
    SUPPORT: [("search_help_center", 0.5, 1.5, 0.01), ("crm_lookup", 0.35, 9, 0.08), ("issue_refund", 0.15, 4, 0.03)],
    "research-agent": [("web_search", 0.7, 6, 0.05), ("read_pdf", 0.3, 15, 0.1)],
    "coding-agent": [("run_tests", 0.6, 70, 0.3), ("edit_file", 0.4, 1, 0.02)],
}
Span = dict[str, Any]
Tool = tuple[str, float, float, bool]
"""Its name, start, end, and whether it failed."""


def otlp_lines(period: Period, requests: pd.DataFrame, hosted: pd.DataFrame) -> Iterator[str]:
    random = np.random.default_rng(1)  # its own, so that the other stories' draws do not depend on it
    epoch = pd.Timestamp(period.first_day).value
    for service, log in ((SUPPORT, requests), ("research-agent", hosted), ("coding-agent", hosted)):
        own = log["step"].notna() if service == SUPPORT else log["service"] == service
        calls = log[own & (log["start"] >= period.days_ago(TRACED_DAYS))]
        spans = []
        for turn, tools in _turns(calls, service, period, random):
            spans += _trace(epoch, random.bytes(16).hex(), service, turn, tools)
        yield json.dumps({"resourceSpans": [{"resource": {}, "scopeSpans": [{"spans": spans}]}]}) + "\n"


def _turns(
    calls: pd.DataFrame, service: str, period: Period, random: np.random.Generator
) -> Iterator[tuple[list[Any], list[Tool]]]:
    """A turn is a call and the tool that it asked for, which ends before the task's next call."""
    usual = _TOOLS[service]
    is_short = calls["task_id"] == SHORT_TURN
    turn: list[Any] = list(calls[is_short].itertuples())
    if turn:
        middle = turn[0].end + 2
        yield turn, [("interpreter", turn[0].end, middle, False), *[("lookup", middle, turn[1].start, False)] * 5]
    calls = calls[~is_short]
    pauses = (calls.groupby("task_id")["start"].shift(-1) - calls["end"]).fillna(0 if service == SUPPORT else 600)
    choices = random.choice(len(usual), len(calls), p=[share for _, share, _, _ in usual])
    for call, pause, choice in zip(calls.itertuples(), pauses, choices, strict=True):
        name, _, mean, failing = usual[choice]
        start: Any = call.end
        end = min(start + min(mean * random.lognormal(-0.08, 0.4), pause), period.end - 1)
        yield [call], [(name, start, end, random.random() < failing)] if end > start else []


def _trace(epoch: int, trace_id: str, service: str, calls: list[Any], tools: list[Tool]) -> list[Span]:
    spans: list[Span] = []

    def add(name: str, start: float, end: float, attributes: dict[str, Any], has_failed: bool = False) -> None:
        since, until = (str(epoch + round(seconds * 1000) * 1_000_000) for seconds in (start, end))
        spans.append(
            {
                "traceId": trace_id,
                "spanId": f"{len(spans) + 1:016x}",
                "parentSpanId": f"{1:016x}" if spans else "",
                "name": name,
                "startTimeUnixNano": since,
                "endTimeUnixNano": until,
                "attributes": [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()],
                "status": {"code": 2 if has_failed else 0},
            }
        )

    first, end = calls[0], max([calls[-1].end, *(end for _, _, end, _ in tools)])
    names = {"task_id": first.task_id} | ({"session.id": first.task_id} if service == SUPPORT else {"service": service})
    add("invoke_agent", first.start, end, {"gen_ai.operation.name": "invoke_agent"} | names)
    for call in calls:
        if service == SUPPORT:
            served = {"gen_ai.request.id": call.request_id, "goodspend.pod": call.pod, "goodspend.step": call.step}
        else:
            served = {"gen_ai.response.id": call.request_id, "goodspend.provider": call.provider}
            served |= {"gen_ai.request.model": call.model}
        add("chat", call.start, call.end, {"gen_ai.operation.name": "chat"} | served)
    for name, start, end, has_failed in tools:
        add("execute_tool", start, end, {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}, has_failed)
    return spans
