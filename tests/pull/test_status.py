from ingest.pull.status import with_status
from models.operations.current import open_snapshot
from models.reports.sources import source_lanes
from tests.support.build import NOON, at, configure
from tests.support.opencost_server import Answer, container
from tests.support.pages import open_page, words


def test_freshness_gaps_and_the_connection_test(home, goodspend, server, clock):
    def statuses():
        rows = with_status(source_lanes(open_snapshot(home)), home, home.settings())
        return {(row["kind"], row["status"]) for row in rows}

    configure(home, f'[opencost]\nurl = "{server.url.replace("//", "//me:s3cret@")}"')
    assert statuses() == {(None, "new")}
    server.rows = lambda hour: [container(hour)] if hour.hour in (6, 7, 11) else []
    goodspend("pull", "--from", "2026-11-02")
    bill, nodes = source_lanes(open_snapshot(home))
    assert (bill["lane"], bill["source"], bill["last_at"], bill["gap_hours"]) == ("prod", "opencost", NOON, 3)
    assert bill["gaps"] == nodes["gaps"] == [(at(hours=-4), at(hours=-1))]
    assert statuses() == {("allocations", "current"), ("assets", "current")}
    clock(at(hours=4))
    assert statuses() == {("allocations", "behind"), ("assets", "behind")}

    server.fault = lambda asked: Answer(403, b"![](x) s3cret")
    goodspend("pull", code=1)
    page = open_page(home, "data")
    assert "The last pull of opencost failed" in words(page)
    assert not [warning for warning in page.warning if "![](x)" in warning.value]
    server.fault, server.rows = lambda asked: None, lambda hour: [container(hour)]
    page = open_page(home, "settings")
    next(button for button in page.button if button.label == "Test connections").click().run()
    assert "1 container in prod" in words(page)
    assert "s3cret" not in words(page)
