"""The recorded replies, as batches and as series."""

import gzip
import json
import lzma
from pathlib import Path

from ingest.sources.opencost.response import read_allocations, read_assets
from models.warehouse.batch import Batch

FOLDER = Path(__file__).parent / "recorded"


def bill(name, cluster=None):
    """A batch for each hour and kind, as a pull stores them."""
    hours = json.loads(gzip.decompress((FOLDER / f"{name}.json.gz").read_bytes()))
    return [
        Batch(kind, rows, f"{name} {hour}", "opencost", is_pull=True)
        for hour, replies in hours.items()
        for kind, route, read in (("allocations", "allocation", read_allocations), ("assets", "assets", read_assets))
        if (rows := read(json.dumps(replies[route]).encode(), name, cluster))
    ]


def series():
    """The hour twice, told apart by the label `setup`: with kube-state-metrics, and without."""
    for line in lzma.decompress((FOLDER / "hour.om.xz").read_bytes()).decode().splitlines():
        if not line.startswith("#"):
            yield line.replace("{", '{setup="with",', 1)
            if 'job="kube-state-metrics"' not in line:
                yield line.replace("{", '{setup="without",', 1)
