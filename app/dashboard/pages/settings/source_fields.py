"""The types of source that a form can set up, and what it asks of each."""

from dataclasses import replace
from typing import NamedTuple

from app.dashboard.pages.settings.form import Field
from models.core.kinds import KINDS


class SourceType(NamedTuple):
    title: str
    fields: list[Field]


_SECRET = "It is never shown again, and is cleared when the address changes."
_TOKEN = Field("token_env", "Token", "secret", about=_SECRET)
_PASSWORD = Field("password_env", "Password", "secret", about=_SECRET)
_CLUSTER = Field("cluster", "Cluster", about="Use one name for a cluster's OpenCost and Prometheus.", example="eu-1")
_CA_BUNDLE = Field("ca_bundle", "File of trusted certificates", about="The full path of a PEM file in the home.")
_LOGIN = [_TOKEN, Field("username", "User name"), _PASSWORD, _CA_BUNDLE]
_KIND = Field("kind", "What its rows are", "choice", choices=list(KINDS))
_MAPPING = Field("mapping", "Saved mapping", about="The name that an upload's mapping was saved under.")
_ADDRESS = Field("url", "Address", is_needed=True)
_COST_REPORT = [replace(_TOKEN, is_needed=True), Field("item", "Invoice item", example="cost report")]
OPENCOST_URL, PROMETHEUS_URL = "http://opencost.opencost:9003", "http://prometheus.monitoring:9090"

TOP_LEVEL = {
    "opencost": SourceType(
        "OpenCost or Kubecost",
        [replace(_ADDRESS, about="For Kubecost, end it in /model.", example=OPENCOST_URL), _CLUSTER, *_LOGIN],
    ),
    "prometheus": SourceType(
        "Prometheus",
        [
            replace(_ADDRESS, example=PROMETHEUS_URL),
            _CLUSTER,
            *_LOGIN,
            Field("selector", "Only series that match", example='cluster="eu-1"'),
        ],
    ),
}
"""These have a table of their own, or a list of them."""
NAMED = {
    "litellm": SourceType(
        "LiteLLM",
        [replace(_ADDRESS, about="Of its database, or of its API."), _PASSWORD, _TOKEN, _CLUSTER],
    ),
    "sql": SourceType(
        "A database query",
        [
            replace(_ADDRESS, example="postgresql://reader@db/evals"),
            _PASSWORD,
            replace(_KIND, is_needed=True),
            Field("cursor", "Column that only grows", about="Without one, every pull reads all rows."),
            _MAPPING,
            Field(
                "query",
                "Query",
                "lines",
                example="select service, task_id, finished_at, verdict from results",
                is_needed=True,
            ),
        ],
    ),
    "folder": SourceType(
        "A drop folder", [Field("path", "Folder in the home", example="inbox", is_needed=True), _KIND, _MAPPING]
    ),
    "openai": SourceType("OpenAI's cost report", _COST_REPORT),
    "anthropic": SourceType("Anthropic's cost report", _COST_REPORT),
}
