"""Times `goodspend load requests` on synthetic agent traces: python -m benchmarks.spans [SPANS...]

The yardstick is DuckDB reading the same OTLP JSON Lines and unnesting them into spans and attributes.
"""

import json
import random
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.measuring import goodspend, python, say

MILLION = 1_000_000
START = int(datetime(2026, 11, 2, tzinfo=UTC).timestamp())
HOURS, PODS, SPANS_PER_TASK, TASKS_PER_LINE = 24, 8, 5, 100
ATTRIBUTES = "attributes struct(key text, value struct(stringValue text, intValue text, doubleValue double))[]"
SPANS = f"""spans struct(traceId text, spanId text, parentSpanId text, name text, kind integer,
    startTimeUnixNano text, endTimeUnixNano text, {ATTRIBUTES})[]"""
SCHEMA = f"{{resourceSpans: 'struct(resource struct({ATTRIBUTES}), scopeSpans struct({SPANS})[])[]'}}"
YARDSTICKS = {"": "", ", given the schema": f", columns = {SCHEMA}, auto_detect = false, records = true"}
UNNEST = """
    set enable_progress_bar = false;
    create table spans as
    select unnest(span) from (
        select unnest(scope.spans) as span from (
            select unnest(resource.scopeSpans) as scope from (
                select unnest(resourceSpans) as resource from read_json('{}'{}))))"""


def attributes(values: dict[str, object]) -> list[dict[str, object]]:
    kinds = {str: "stringValue", int: "intValue", float: "doubleValue"}
    return [
        {"key": key, "value": {kinds[type(value)]: str(value) if isinstance(value, int) else value}}
        for key, value in values.items()
    ]


def task(number: int, start: float, rng: random.Random) -> tuple[list[object], object]:
    """An agent calls our model, a tool and a provider. Returns the application's spans, and the engine's."""
    trace, ids = rng.randbytes(16).hex(), [rng.randbytes(8).hex() for _ in range(SPANS_PER_TASK)]

    def span(own: int, parent: int | None, name: str, begins: float, ends: float, values: dict[str, object]) -> object:
        times = {"startTimeUnixNano": f"{(start + begins) * 1e9:.0f}", "endTimeUnixNano": f"{(start + ends) * 1e9:.0f}"}
        place = {"traceId": trace, "spanId": ids[own], "parentSpanId": "" if parent is None else ids[parent]}
        return place | {"name": name, "kind": 1} | times | {"attributes": attributes(values), "status": {}}

    tokens_in, tokens_out = rng.randrange(200, 4000), rng.randrange(10, 400)
    chat = {"gen_ai.operation.name": "chat", "gen_ai.provider.name": "openai", "gen_ai.request.temperature": 0.2}
    chat |= {"gen_ai.usage.input_tokens": tokens_in, "gen_ai.usage.output_tokens": tokens_out}
    ours = {"gen_ai.request.model": "llama", "server.address": "llm.ml.svc", "gen_ai.response.id": f"chatcmpl-{ids[1]}"}
    hosted = {"gen_ai.request.model": "big", "server.address": "api.openai.com", "gen_ai.response.id": ids[4]}
    engine = {"gen_ai.request.id": f"chatcmpl-{ids[1]}", "gen_ai.latency.time_in_queue": 0.01}
    engine |= {"gen_ai.latency.time_to_first_token": 0.1, "gen_ai.latency.e2e": 1.0, "gen_ai.request.top_p": 1.0}
    engine |= {"gen_ai.usage.prompt_tokens": tokens_in, "gen_ai.usage.completion_tokens": tokens_out}
    agent = {"gen_ai.operation.name": "invoke_agent", "team": f"team-{number % 10}", "service": f"agent-{number % 20}"}
    return [
        span(0, None, "invoke_agent", 0, 5, agent | {"task_id": f"task-{number}", "customer": f"c{number % 5000}"}),
        span(1, 0, "chat llama", 0.1, 1.2, chat | ours),
        span(3, 0, "execute_tool", 1.3, 3, {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "search"}),
        span(4, 0, "chat big", 3.1, 4.9, chat | hosted | {"gen_ai.usage.input_tokens": tokens_in + tokens_out}),
    ], span(2, 1, "llm_request", 0.15, 1.15, engine)


def write(folder: Path, spans: int) -> None:
    """One day for each million spans."""
    rng, tasks, hours = random.Random(1), spans // SPANS_PER_TASK, max(HOURS * spans // MILLION, 1)
    with (folder / "spans.jsonl").open("w") as file:
        for first in range(0, tasks, TASKS_PER_LINE):
            made = [task(n, START + n * (hours * 3600 - 6) / tasks, rng) for n in range(first, first + TASKS_PER_LINE)]
            engine = {"k8s.pod.name": f"llm-{first // TASKS_PER_LINE % PODS}", "k8s.namespace.name": "ml"}
            groups = [
                ({"service.name": "agent"}, [one for own, _ in made for one in own]),
                (engine, [e for _, e in made]),
            ]
            for resource, own in groups:
                group = {"resource": {"attributes": attributes(resource)}, "scopeSpans": [{"spans": own}]}
                file.write(json.dumps({"resourceSpans": [group]}, separators=(",", ":")) + "\n")
    (folder / "bill.json").write_text(json.dumps({"code": 200, "data": [bill(hour) for hour in range(hours)]}))
    (folder / "rates.csv").write_text("starts,model,input_per_million,output_per_million\n2026-01-01,big,3,15\n")


def bill(hour: int) -> dict[str, object]:
    start, end = (f"{datetime.fromtimestamp(START + n * 3600, UTC):%Y-%m-%dT%H:%M:%SZ}" for n in (hour, hour + 1))
    window = {"start": start, "end": end}
    return {
        f"llm-{n}": {
            "properties": {"cluster": "prod", "node": "a", "namespace": "ml", "controller": "llm", "pod": f"llm-{n}"},
            **{"name": f"llm-{n}", "window": window, **window, "gpuHours": 1, "gpuCost": 3, "totalCost": 3},
        }
        for n in range(PODS)
    }


def main() -> None:
    for spans in [int(count) for count in sys.argv[1:]] or [MILLION, 10 * MILLION]:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            write(folder, spans)
            goodspend(folder / "home", "load", "allocations", folder / "bill.json")
            goodspend(folder / "home", "load", "rates", folder / "rates.csv")
            file, script = folder / "spans.jsonl", "import sys, duckdb; duckdb.execute(sys.argv[1])"
            reads = {name: python("-c", script, UNNEST.format(file, options)) for name, options in YARDSTICKS.items()}
            took = goodspend(folder / "home", "load", "requests", file)
        say(f"{spans:,} spans, to a published ledger", took)
        for name, read in reads.items():
            ratios = f"{took.seconds / read.seconds:.1f}×, and {took.cpu_seconds / read.cpu_seconds:.1f}× in CPU"
            say(f"{spans:,} spans, DuckDB's read and unnest{name}", f"{read}. The load takes {ratios}")


if __name__ == "__main__":
    main()
