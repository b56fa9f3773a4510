"""Turns what was typed into a load. It passes a file's checks, and a fault is named by the form's labels."""

import re
from collections.abc import Mapping, Sequence

from ingest.files.options import DEFAULT_OPTIONS
from ingest.files.records import accepted_batch, validate_records
from models.core.errors import Refused
from models.core.settings import Settings
from models.warehouse.batch import Batch

_LABELS = {
    "starts": "From",
    "ends": "Until",
    "node_label": "Node label",
    "gpu_hourly": "A GPU-hour",
    "input_per_million": "Input",
    "cached_input_per_million": "Cached input",
    "output_per_million": "Output",
    "to_team": "Go to team",
    "gpus": "GPUs",
    "runtime_minutes": "Runs for",
    "earliest_start": "Ready at",
    "deadline": "Due at",
}


def typed_batch(
    kind: str, records: Sequence[Mapping[str, object]], settings: Settings, name: str = "typed in"
) -> Batch:
    reading = validate_records(kind, records, name, settings, DEFAULT_OPTIONS)
    # What follows a reason's semicolon says how to fix a file.
    faults = [one.text for one in reading.questions] or [row["reason"].partition(";")[0] for row in reading.bad_rows()]
    if faults:
        raise Refused("\n".join(dict.fromkeys(map(_in_labels, faults))))
    return accepted_batch(reading, settings)


def _in_labels(fault: str) -> str:
    text = re.sub(r"\w+", lambda word: _LABELS.get(word[0], word[0]), fault)
    return f"{text[0].upper()}{text[1:]}."
