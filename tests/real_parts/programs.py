"""llama.cpp, LiteLLM and Prometheus on loopback. `.ci/install-real-parts` puts the first two in .tools."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import requests

TOOLS = Path(os.environ.get("GOODSPEND_TEST_TOOLS") or Path(__file__).parents[2] / ".tools")
ENGINE, PYTHON, LITELLM = TOOLS / "llama/bin/llama-server", TOOLS / "litellm/bin/python", TOOLS / "litellm/bin/litellm"
SCRIPTS = Path(__file__).with_name("gateway")
HOSTED_MODEL = "claude-haiku-4-5"
PATIENCE_S = 300
# What LiteLLM would otherwise fetch from the internet as it starts.
_BUNDLED = ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS", "POLICY_TEMPLATES")
_ENVIRONMENT = {"PATH": os.environ["PATH"], "LITELLM_MODE": "PRODUCTION"}
_ENVIRONMENT |= {f"LITELLM_LOCAL_{name}": "True" for name in _BUNDLED}


def skip_unless_installed():
    if not (ENGINE.exists() and LITELLM.exists() and shutil.which("prometheus")):
        pytest.skip("llama.cpp, LiteLLM or Prometheus is not installed: run .ci/install-real-parts")


def wait_until(is_done, what):
    deadline = time.monotonic() + PATIENCE_S
    while not is_done():
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.1)


@contextmanager
def running(folder, name, command, ready_path, **environment):
    """Gives the program's address once it answers. `{port}` in the command is a free port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url, log = f"http://127.0.0.1:{port}", folder / f"{name}.log"

    def is_ready():
        assert program.poll() is None, log.read_text()[-3000:]
        with suppress(requests.RequestException):
            return requests.get(url + ready_path, timeout=5).ok

    line = [str(part).replace("{port}", str(port)) for part in command]
    with (
        log.open("w") as output,
        subprocess.Popen(line, cwd=folder, env=_ENVIRONMENT | environment, stdout=output, stderr=output) as program,
    ):
        try:
            wait_until(is_ready, name)
            yield url
        finally:
            program.kill()


def engine(folder, slots=1):
    subprocess.run([PYTHON, SCRIPTS / "tiny_model.py", folder / "tiny.gguf"], check=True)
    # This release leaves reused prompt tokens out of its counter.
    flags = f"--alias tiny --metrics --threads 1 -np {slots} --chat-template chatml --no-cache-prompt --offline"
    command = [ENGINE, "--model", "tiny.gguf", "--host", "127.0.0.1", "--port", "{port}", *flags.split()]
    return running(folder, "engine", command, "/health")


@contextmanager
def gateway(folder, engine_url, **environment):
    """`chat` is the engine. `down` fails, and falls back on a provider whose answer LiteLLM makes up itself."""

    def model(name, deployed, path, **other):
        parameters = {"model": deployed, "api_base": engine_url + path, "api_key": "none"}
        return {"model_name": name, "litellm_params": parameters | other}

    config = {
        "model_list": [
            model("chat", "openai/tiny", "/v1"),
            model("down", "openai/tiny", "/nowhere"),
            model("hosted", f"anthropic/{HOSTED_MODEL}", "/nowhere", mock_response="Hello."),
        ],
        "router_settings": {"num_retries": 0, "disable_cooldowns": True, "fallbacks": [{"down": ["hosted"]}]},
        "litellm_settings": {
            "callbacks": ["hooks.files", "otel"],
            "telemetry": False,
            "cache": True,
            "cache_params": {"type": "local"},
        },
        "general_settings": {"custom_auth": "hooks.team_of_key", "master_key": "sk-admin"},
    }
    (folder / "config.yaml").write_text(json.dumps(config))
    shutil.copy(SCRIPTS / "hooks.py", folder)
    with running(folder, "collector", [PYTHON, SCRIPTS / "collector.py", "{port}"], "/") as collector:
        tracing = {
            "OTEL_EXPORTER": "otlp_http",
            "OTEL_ENDPOINT": f"{collector}/v1/traces",
            "OTEL_BSP_SCHEDULE_DELAY": "200",
            "OTEL_RESOURCE_ATTRIBUTES": "k8s.pod.name=litellm-0",
        }
        command = [LITELLM, "--config", "config.yaml", "--host", "127.0.0.1", "--port", "{port}"]
        with running(folder, "gateway", command, "/health/liveliness", **tracing, **environment) as url:
            yield url


def spend_api(folder, database_url):
    return running(folder, "spend_api", [PYTHON, SCRIPTS / "spend_api.py", database_url, "{port}"], "/")


def prometheus(folder, engine_url):
    """It labels the engine as Kubernetes' discovery would."""
    target = {"targets": [engine_url.removeprefix("http://")], "labels": {"namespace": "ml", "pod": "llm-0"}}
    job = {"job_name": "engine", "scrape_interval": "250ms", "static_configs": [target]}
    (folder / "prometheus.yml").write_text(json.dumps({"scrape_configs": [job]}))
    flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=data", "--web.listen-address=127.0.0.1:{port}"]
    return running(folder, "prometheus", ["prometheus", *flags], "/-/ready")
