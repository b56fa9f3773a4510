"""An agent under real instrumentation, whose SDK exports to a running server. It calls llama.cpp and a stand-in.

Only the bill is synthetic: the pod costs 1 a second.
"""

import re
import subprocess
from collections import Counter
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
import requests

from models.core.days import now
from models.core.filters import EVERYTHING
from models.core.home import Home
from models.operations.api import tokens
from models.operations.api.inbox import queued
from models.operations.current import open_snapshot
from models.operations.writer import open_writer
from models.reports.outcomes import outcomes
from tests.real_parts import programs
from tests.real_parts.provider import provider
from tests.support.browser import served
from tests.support.build import configure, costs, load, pod

PYTHON, AGENT = programs.TOOLS / "agents/bin/python", Path(__file__).with_name("agents") / "agent.py"
SERVICES = (
    *("opentelemetry", "openllmetry", "openinference"),
    *("opentelemetry-openllmetry", "openllmetry-openinference", "openinference-opentelemetry"),
)
"""Each is named after its instrumentation, the innermost first."""
SETTINGS = """
[models]
tiny = "prod/ml/llm"
[hosts]
localhost = "openai"
[teams.search]
workloads = ["prod/ml/llm"]
[api]
publish_every_s = 20
""" + "".join(f'[services.{name}]\nteam = "search"\n' for name in SERVICES)
PRICES = {"input_per_million": 3.0, "cached_input_per_million": 0.3, "output_per_million": 15.0}


def engine_tokens(url):
    metrics = requests.get(f"{url}/metrics", timeout=60).text
    names = {"input_tokens": "prompt_tokens_total", "output_tokens": "tokens_predicted_total"}
    return Counter({ours: int(re.search(rf"^llamacpp:{name} (\d+)", metrics, re.M)[1]) for ours, name in names.items()})


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    programs.skip_unless_installed()
    if not PYTHON.exists():
        pytest.skip("the instrumentation is not installed: run .ci/install-real-parts")
    folder, hour = tmp_path_factory.mktemp("agent"), now().replace(minute=0, second=0, microsecond=0)
    configure(home := Home(folder / "home"), SETTINGS)
    bill = [pod(cost=3600, window=hour + timedelta(hours=later)) for later in (0, 1)]
    load(home, allocations=bill, rates=[{"starts": hour.date(), "model": "big"} | PRICES])
    token, counted = tokens.create(home, "agent", ["search"], can_write=True), {}
    with programs.engine(folder) as engine, provider() as (hosted, billed), served(home) as url:
        environment = {
            "OTEL_EXPORTER_OTLP_ENDPOINT": url,
            "OTEL_EXPORTER_OTLP_HEADERS": f"Authorization=Bearer%20{token}",
            "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "span_and_event",
            "OTEL_EXPORTER_OTLP_TIMEOUT": str(programs.PATIENCE_S),
        }
        for service in SERVICES:
            before, first = engine_tokens(engine), len(billed)
            command = [PYTHON, AGENT, engine, hosted, *service.split("-")]
            done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
            assert done.returncode == 0, done.stderr
            counted[service] = SimpleNamespace(engine=engine_tokens(engine) - before, hosted=billed[first:])
        programs.wait_until(lambda: all(one["reason"] for one in queued(home)), "the spans to be published")
    assert queued(home) == []
    with open_writer(home) as writer:
        calls = writer.con.execute("from raw.requests order by start").to_arrow_table().to_pylist()
    return SimpleNamespace(home=home, counted=counted, calls=calls)


@pytest.mark.parametrize("service", SERVICES)
def test_calls_tokens_and_cost_are_what_the_servers_counted(run, service):
    counted, calls = run.counted[service], [one for one in run.calls if one["service"] == service]
    ours = [one for one in calls if one["model"] == "tiny"]
    assert [one["step"] for one in ours] == ["summarize"] * 2
    assert {name: sum(one[name] for one in ours) for name in ("input_tokens", "output_tokens")} == counted.engine
    hosted = [{name: one[name] or 0 for name in counted.hosted[0]} for one in calls if one not in ours]
    assert len(hosted) == 4 and hosted == counted.hosted

    given, cached, written = (sum(one[name] for one in counted.hosted) for name in counted.hosted[0])
    paid = costs(run.home, "team", "service", "state")
    assert paid["search", service, "api"] == pytest.approx(((given - cached) * 3 + cached * 0.3 + written * 15) / 1e6)
    seconds = sum((one["end"] - one["start"]).total_seconds() for one in ours)
    assert paid["search", service, "serving"] == pytest.approx(seconds, abs=1e-5)


def test_every_task_is_verified_and_no_prompt_is_stored(run):
    verified = {row["service"]: row["verified"] for row in outcomes(open_snapshot(run.home), EVERYTHING)}
    assert [verified[service] for service in SERVICES] == [2] * len(SERVICES)
    assert len(run.calls) == 6 * len(SERVICES)
    assert not any(b"swordfish" in file.read_bytes() for file in run.home.path.rglob("*") if file.is_file())
