from datetime import timedelta

import pytest

from ingest.sources.prometheus.quotas import METRIC
from models.core.days import now
from models.operations.current import open_snapshot
from models.reports.pools import reservations
from tests.pools.cases import START, pool, totals
from tests.support.build import configure, load
from tests.support.pages import open_page, words
from tests.telemetry.prometheus_server import backfill, lines, serving


def click(page, label):
    next(button for button in page.button if button.label == label).click().run()
    assert not page.exception, [(error.message, error.stack_trace) for error in page.exception]


def test_the_form_suggests_the_break_even_price_and_previews_it(goodspend):
    load(goodspend.home, **pool(), reservations=[{"starts": START, "team": "ml", "gpus": 1.0}])
    page = open_page(goodspend.home, "pools")
    assert float(next(box.value for box in page.text_input if box.label == "Input")) == pytest.approx(150 / 11)
    click(page, "Review tariff")
    assert "| big | $75.00 | $136.36 | $61.36 |" in words(page)
    assert totals(goodspend) == {"big": 75, "small": 75}
    click(page, "Save")
    assert totals(goodspend) == {"big": 136.36, "small": 13.64, "ml": 0}
    assert "Price paid" in words(open_page(goodspend.home, "team", team="big"))
    owner = words(open_page(goodspend.home, "team", team="ml"))
    assert "Recovered" in owner and "Reserved GPUs" in owner


def test_kueues_quotas_become_reservations_once_saved(goodspend, tmp_path):
    def quota(queue, flavor, value, resource="nvidia.com/gpu", role="leader"):
        samples = [(now() - timedelta(seconds=ago), value) for ago in (90, 60)]
        return lines(METRIC, samples, cluster_queue=queue, flavor=flavor, resource=resource, replica_role=role)

    text = [*quota("big", "h100", 8), *quota("big", "h100", 8, role="follower"), *quota("big", "l4", 4)]
    backfill(tmp_path, [*text, *quota("big", "h100", 96, "cpu"), *quota("nobody", "l4", 2)])
    with serving(tmp_path) as url:
        configure(goodspend.home, f'[prometheus]\nurl = "{url}"\ncluster = "prod"')
        load(goodspend.home, **pool())
        page = open_page(goodspend.home, "pools")
        click(page, "Read Kueue's quotas")
    click(page, "Review quotas")
    assert reservations(open_snapshot(goodspend.home)) == []
    click(page, "Save")
    [saved] = reservations(open_snapshot(goodspend.home))
    assert (saved["team"], saved["cluster"], saved["gpus"]) == ("big", "prod", 12)
