"""What the attributes of a span mean."""

from typing import Annotated

from pydantic import Field

from models.core.settings.base import Section

Attribute = Annotated[str, Field(pattern=r"^[^#]+(#\w+(\.\w+)*)?$")]
"""A name, or `NAME#KEY` for a key of an attribute that holds JSON."""


class Dialect(Section):
    operation: list[Attribute] = []
    """The span's kind."""
    calls: list[str] = []
    tools: list[str] = []
    retrievals: list[str] = []
    agents: list[str] = []
    """Values of `operation` for each kind of step, in any letter case."""
    engine: list[Attribute] = []
    """Attributes that only a serving engine writes."""
    request_id: list[Attribute] = []
    model: list[Attribute] = []
    response_model: list[Attribute] = []
    """The response's id, and the requested and answering models."""
    host: list[Attribute] = []
    provider: list[Attribute] = []
    service_tier: list[Attribute] = []
    """The server's host or URL, its provider, and a tier such as `batch`."""
    input_tokens: list[Attribute] = []
    uncached_input_tokens: list[Attribute] = []
    """With and without cache reads and writes."""
    cached_input_tokens: list[Attribute] = []
    cache_write_tokens: list[Attribute] = []
    output_tokens: list[Attribute] = []
    """Token counts."""
    extra_output_tokens: list[Attribute] = []
    """Reasoning tokens that `output_tokens` omits."""
    total_tokens: list[Attribute] = []
    """Any excess counts as output."""
    cost: list[Attribute] = []
    """In US dollars. Zero is unknown."""
    queue_seconds: list[Attribute] = []
    ttft_seconds: list[Attribute] = []
    """Queue time, and time to first token."""
    error: list[Attribute] = []
    """A failed call's error type."""
    tool: list[Attribute] = []
    """The tool's name."""
    evaluation: list[Attribute] = []
    score: list[Attribute] = []
    label: list[Attribute] = []
    annotator: list[Attribute] = []
    """An evaluation's name, score, label and judge. `HUMAN` outranks a program."""
    pod: list[Attribute] = []
    namespace: list[Attribute] = []
    cluster: list[Attribute] = []
    workload: list[Attribute] = []
    """Where the span was written."""
    team: list[Attribute] = []
    service: list[Attribute] = []
    task_id: list[Attribute] = []
    session_id: list[Attribute] = []
    customer: list[Attribute] = []
    """These also apply to descendant spans."""
