"""Synthetic spans, and the files that hold them."""

import json
from datetime import UTC
from itertools import count

from ingest.intake import read_file
from models.operations import writer
from models.operations.writer import open_writer
from tests.support.build import at, load

ENGINE = {"k8s.pod.name": "llm-0", "k8s.namespace.name": "ml"}
APP = {"team": "search", "service": "agent"}
BIG = {"starts": at().date(), "model": "big", "input_per_million": 3.0, "output_per_million": 15.0}
RATES = [BIG | {"cached_input_per_million": 0.3}, BIG | {"model": "embed", "input_per_million": 0.1}]
"""A call to `big` with 100,000 tokens in and 10,000 out costs 0.45."""
_files = count(1)


def span(number, name="span", attributes=(), *, under=None, start=0, end=5, trace=1, resource=APP, **other):
    """Times are seconds after noon."""
    nanos = [round(at(seconds=one).replace(tzinfo=UTC).timestamp() * 1e6) * 1000 for one in (start, end)]
    ids = {"traceId": f"{trace:032x}", "spanId": f"{number:016x}", "parentSpanId": f"{under:016x}" if under else ""}
    times = {"startTimeUnixNano": str(nanos[0]), "endTimeUnixNano": nanos[1]}
    return resource, ids | times | {"name": name, "attributes": listed(dict(attributes))} | other


def usage(input_tokens=100_000, output_tokens=10_000):
    return {"gen_ai.usage.input_tokens": input_tokens, "gen_ai.usage.output_tokens": output_tokens}


def chat(number, attributes=(), *, name="chat", response=None, tokens=(100_000, 10_000), **other):
    """A call to OpenAI. An attribute set to None is left out."""
    own = {"gen_ai.operation.name": "chat", "gen_ai.request.model": "big", "server.address": "api.openai.com"}
    own |= {"gen_ai.response.id": response} | (usage(*tokens) if tokens else {})
    return span(number, name, own | dict(attributes), **other)


def engine(number, request_id, attributes=(), *, tokens=(1000, 100), resource=ENGINE, **other):
    own = {"gen_ai.request.id": request_id, "gen_ai.latency.time_in_queue": 0.0}
    own |= {"gen_ai.usage.prompt_tokens": tokens[0], "gen_ai.usage.completion_tokens": tokens[1]}
    return span(number, "llm_request", own | dict(attributes), resource=resource, **other)


def agent(number, attributes=(), **other):
    return span(number, "invoke_agent", {"gen_ai.operation.name": "invoke_agent"} | dict(attributes), **other)


def tool(number, name="search", **other):
    return span(number, "execute_tool", {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}, **other)


def listed(attributes):
    kinds = {str: "stringValue", int: "intValue", float: "doubleValue", bool: "boolValue"}
    return [
        {"key": key, "value": {kinds[type(value)]: str(value) if type(value) is int else value}}
        for key, value in attributes.items()
        if value is not None
    ]


def request_of(spans):
    groups = [{"resource": {"attributes": listed(own)}, "scopeSpans": [{"spans": [one]}]} for own, one in spans]
    return {"resourceSpans": groups}


def lines(*spans):
    return "".join(json.dumps(request_of([one])) + "\n" for one in spans)


def saved(home, content, suffix=".json"):
    """`content` is text, or a list of spans."""
    file = home.path.parent / f"traces-{next(_files)}{suffix}"
    file.write_text(content if isinstance(content, str) else lines(*content), encoding="utf-8")
    return file


def load_spans(home, *files):
    """Each is loaded by itself, and all are published at once."""
    return writer.load(home, [read_file(saved(home, one), "requests", home.settings()) for one in files])


def priced(home, *files, rates=RATES):
    load(home, rates=rates)
    return load_spans(home, *files)


def derived(home, *files, table="requests", batches=()):
    """The rows that the files give, without their empty cells. Nothing is built or kept."""
    with open_writer(home) as open_one:
        open_one.con.begin()
        for batch in (*batches, *(read_file(saved(home, one), "requests", home.settings()) for one in files)):
            open_one.add(batch)
        ids = "'^task_id$'" if table == "outcomes" else "'^(span|step)_id$'"
        result = open_one.con.execute(f"from raw.{table} order by columns('^start(ed_at)?$'), trace_id, columns({ids})")
        names = [column[0] for column in result.description]
        rows = [
            {name: one for name, one in zip(names, row, strict=True) if one is not None} for row in result.fetchall()
        ]
        open_one.con.rollback()
    return rows


def picked(rows, *columns):
    return [tuple(map(row.get, columns)) if columns[1:] else row.get(columns[0]) for row in rows]
