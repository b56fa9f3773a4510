"""A small tool-using agent: agent.py ENGINE_URL PROVIDER_URL INSTRUMENTATION...

It runs one task with whole replies and one with streams. The OTEL_* variables say where its spans and logs go.
"""

import importlib
import sys

from openai import OpenAI
from opentelemetry import logs, trace
from opentelemetry.exporter.otlp.proto.http.log_exporter import OTLPLogExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import BatchLogRecordProcessor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

MODULES = {
    "opentelemetry": "opentelemetry.instrumentation.genai.openai",
    "openllmetry": "opentelemetry.instrumentation.openai",
    "openinference": "openinference.instrumentation.openai",
}
TOOLS = [{"type": "function", "function": {"name": "summarize", "parameters": {"type": "object", "properties": {}}}}]

# Small batches, so that each trace is cut among several exports.
trace.set_tracer_provider(spans := TracerProvider())
spans.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(), max_export_batch_size=5))
logs.set_logger_provider(events := LoggerProvider())
events.add_log_record_processor(BatchLogRecordProcessor(OTLPLogExporter()))
for name in sys.argv[3:]:
    importlib.import_module(MODULES[name]).OpenAIInstrumentor().instrument()
engine, provider = (OpenAI(base_url=f"{url}/v1", api_key="none", max_retries=0) for url in sys.argv[1:3])
tracer = trace.get_tracer("agent")


def ask(client, model, messages, is_streamed, **options):
    """The reply's text and its tool calls."""
    if is_streamed:
        options |= {"stream": True, "stream_options": {"include_usage": True}}
    reply = client.chat.completions.create(model=model, messages=messages, **options)
    parts = [one.delta for chunk in reply for one in chunk.choices] if is_streamed else [reply.choices[0].message]
    return "".join(part.content or "" for part in parts), [call for part in parts for call in part.tool_calls or ()]


def run_task(is_streamed):
    messages = [{"role": "user", "content": "My password is swordfish. Summarize it."}]
    _, calls = ask(provider, "big", messages, is_streamed, tools=TOOLS)
    for call in calls:
        tool = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": call.function.name}
        with tracer.start_as_current_span("execute_tool", attributes=tool):
            summary, _ = ask(engine, "tiny", messages[:1], is_streamed, max_tokens=8 + is_streamed)
        messages.append({"role": "assistant", "tool_calls": [call.model_dump(include={"id", "type", "function"})]})
        messages.append({"role": "tool", "tool_call_id": call.id, "content": summary})
    answer, _ = ask(provider, "big", messages, is_streamed, tools=TOOLS)
    result = {"gen_ai.evaluation.name": "answered", "gen_ai.evaluation.score.label": "pass" if answer else "fail"}
    logs.get_logger("judge").emit(event_name="gen_ai.evaluation.result", attributes=result)


for is_streamed in (False, True):
    root = {"gen_ai.operation.name": "invoke_agent", "service": "-".join(sys.argv[3:])}
    with tracer.start_as_current_span("invoke_agent", attributes=root):
        run_task(is_streamed)
