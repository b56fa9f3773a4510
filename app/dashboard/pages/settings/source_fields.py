"""The types of source that a form can set up, and what it asks of each."""

from typing import NamedTuple

from app.dashboard.pages.settings.form import Field
from models.core.kinds import KINDS


class SourceType(NamedTuple):
    title: str
    fields: list[Field]


_SECRET = "The name of an environment variable where Goodspend runs, not the secret itself."
_TOKEN = Field("token_env", "Variable with its token", about=_SECRET)
_PASSWORD = Field("password_env", "Variable with its password", about=_SECRET)
_WHOLE_URL = Field("url_env", "Or the variable with its address", about=_SECRET)
_CLUSTER = Field("cluster", "Cluster", about="Use one name for a cluster's OpenCost and Prometheus.")
_LOGIN = [_TOKEN, Field("username", "User name"), _PASSWORD, Field("ca_bundle", "File of trusted certificates")]
_KIND = Field("kind", "What its rows are", "choice", choices=list(KINDS))
_MAPPING = Field("mapping", "Saved mapping", about="The name that an upload's mapping was saved under.")
_COST_REPORT = [_TOKEN, Field("item", "Invoice item", example="cost report")]
OPENCOST_URL, PROMETHEUS_URL = "http://opencost.opencost:9003", "http://prometheus.monitoring:9090"

STANDING = {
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
        [Field("url", "Address", about="Of its database, or of its API."), _WHOLE_URL, _PASSWORD, _TOKEN, _CLUSTER],
    ),
    "sql": SourceType(
        "A database query",
        [
            Field("url", "Address", example="postgresql://reader@db/evals"),
            _WHOLE_URL,
            _PASSWORD,
            _KIND,
            Field("cursor", "Column that only grows", about="Without one, every pull reads all rows."),
            _MAPPING,
            Field("query", "Query", "lines", example="select service, task_id, finished_at, verdict from results"),
        ],
    ),
    "folder": SourceType("A drop folder", [Field("path", "Folder", example="inbox"), _KIND, _MAPPING]),
    "openai": SourceType("OpenAI's cost report", _COST_REPORT),
    "anthropic": SourceType("Anthropic's cost report", _COST_REPORT),
}
