"""The types of source that a form can set up, and what it asks of each."""

from typing import NamedTuple

from app.dashboard.pages.settings.form import Field
from models.core.kinds import KINDS


class SourceType(NamedTuple):
    title: str
    fields: list[Field]


_SECRET = "It is never shown again, and is cleared when the address changes."
_TOKEN = Field("token_env", "Token", "secret", about=_SECRET)
_PASSWORD = Field("password_env", "Password", "secret", about=_SECRET)
_CLUSTER = Field("cluster", "Cluster", about="Use one name for a cluster's OpenCost and Prometheus.")
_CA_BUNDLE = Field("ca_bundle", "File of trusted certificates", about="The full path of a PEM file in the home.")
_LOGIN = [_TOKEN, Field("username", "User name"), _PASSWORD, _CA_BUNDLE]
_KIND = Field("kind", "What its rows are", "choice", choices=list(KINDS))
_MAPPING = Field("mapping", "Saved mapping", about="The name that an upload's mapping was saved under.")
_COST_REPORT = [_TOKEN, Field("item", "Invoice item", example="cost report")]
OPENCOST_URL, PROMETHEUS_URL = "http://opencost.opencost:9003", "http://prometheus.monitoring:9090"

TOP_LEVEL = {
    "opencost": SourceType(
        "OpenCost or Kubecost",
        [Field("url", "Address", about="For Kubecost, end it in /model.", example=OPENCOST_URL), _CLUSTER, *_LOGIN],
    ),
    "prometheus": SourceType(
        "Prometheus",
        [
            Field("url", "Address", example=PROMETHEUS_URL),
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
        [Field("url", "Address", about="Of its database, or of its API."), _PASSWORD, _TOKEN, _CLUSTER],
    ),
    "sql": SourceType(
        "A database query",
        [
            Field("url", "Address", example="postgresql://reader@db/evals"),
            _PASSWORD,
            _KIND,
            Field("cursor", "Column that only grows", about="Without one, every pull reads all rows."),
            _MAPPING,
            Field("query", "Query", "lines", example="select service, task_id, finished_at, verdict from results"),
        ],
    ),
    "folder": SourceType("A drop folder", [Field("path", "Folder in the home", example="inbox"), _KIND, _MAPPING]),
    "openai": SourceType("OpenAI's cost report", _COST_REPORT),
    "anthropic": SourceType("Anthropic's cost report", _COST_REPORT),
}
