"""What the attributes of a span mean."""

from typing import Annotated

from pydantic import Field

from models.core.settings.base import Section

Attribute = Annotated[str, Field(pattern=r"^[^#]+(#\w+(\.\w+)*)?$")]
"""A name, or `NAME#KEY` for a key of an attribute that holds JSON."""


class Dialect(Section):
    operation: list[Attribute] = []
    """Attributes that say what kind of span it is. The next four keys list their values, in any letter case."""
    calls: list[str] = []
    """Operations that call a model."""
    tools: list[str] = []
    """Operations that run a tool."""
    retrievals: list[str] = []
    """Operations that retrieve documents."""
    agents: list[str] = []
    """Operations that run an agent or a workflow."""
    engine: list[Attribute] = []
    """Attributes that only a serving engine writes. The pod of such a span served the call."""
    request_id: list[Attribute] = []
    """The id of the response."""
    model: list[Attribute] = []
    """The model that was asked for."""
    response_model: list[Attribute] = []
    """The model that answered."""
    host: list[Attribute] = []
    """The server's host or base URL."""
    provider: list[Attribute] = []
    """The provider's name."""
    service_tier: list[Attribute] = []
    """The provider's tier, such as `batch` or `priority`."""
    input_tokens: list[Attribute] = []
    """Input tokens, cache reads and writes included."""
    uncached_input_tokens: list[Attribute] = []
    """Input tokens without cache reads and writes."""
    cached_input_tokens: list[Attribute] = []
    """Input tokens read from the cache."""
    cache_write_tokens: list[Attribute] = []
    """Input tokens written to the cache."""
    output_tokens: list[Attribute] = []
    """Output tokens."""
    extra_output_tokens: list[Attribute] = []
    """Reasoning tokens that `output_tokens` leaves out."""
    total_tokens: list[Attribute] = []
    """All tokens. Any beyond input and output count as output."""
    cost: list[Attribute] = []
    """The call's cost in US dollars. Zero counts as unknown."""
    queue_seconds: list[Attribute] = []
    """The time in the engine's queue."""
    ttft_seconds: list[Attribute] = []
    """The time to the first token."""
    error: list[Attribute] = []
    """The type of a failed call's error."""
    tool: list[Attribute] = []
    """The tool's name."""
    evaluation: list[Attribute] = []
    """The name of an evaluation of the span's task. It is the outcome's grader."""
    score: list[Attribute] = []
    """Its score."""
    label: list[Attribute] = []
    """Its label, such as `pass` or `fail`."""
    annotator: list[Attribute] = []
    """Who judged. `HUMAN` wins over a program."""
    pod: list[Attribute] = []
    """The pod that wrote the span."""
    namespace: list[Attribute] = []
    """Its namespace."""
    cluster: list[Attribute] = []
    """Its cluster."""
    workload: list[Attribute] = []
    """Its controller."""
    team: list[Attribute] = []
    """The team that pays. This key and the next four also apply to the spans below."""
    service: list[Attribute] = []
    """The service."""
    task_id: list[Attribute] = []
    """The task. Without one, the trace is the task."""
    session_id: list[Attribute] = []
    """The session."""
    customer: list[Attribute] = []
    """The end customer."""
