from itertools import chain

import pytest

from tests.lives import recordings
from tests.lives.random_clusters import CLUSTERS
from tests.telemetry.prometheus_server import backfill, serving


@pytest.fixture(scope="package")
def prometheus(tmp_path_factory):
    """One server for every set-up, each of which has its own value of the label `setup`."""
    folder = tmp_path_factory.mktemp("prometheus")
    backfill(folder, recordings.series())
    backfill(folder, chain.from_iterable(cluster.series() for cluster in CLUSTERS))
    with serving(folder, "--query.lookback-delta=60s") as url:
        yield url
