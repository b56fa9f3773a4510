from datetime import date

from models.alerts.causes import Comparison, cause_of_cost
from models.operations.current import open_snapshot
from tests.support.build import at, load, pod


def test_a_larger_share_of_the_same_cost_is_not_blamed_on_volume(home):
    days = [date(2026, 11, day) for day in (2, 3, 4)]
    funding = {"service": "ml", "to_team": "sales"}
    bill = [pod(cost=100, window=at(days=day), controller="ml") for day in range(3)]
    load(
        home,
        allocations=[*bill, pod("llm-1", 100, window=at(days=2), controller="ml")],
        recharges=[funding | {"starts": days[0], "share": 0.1}, funding | {"starts": days[1], "share": 0.6}],
    )

    def cause(day, before):
        return cause_of_cost(open_snapshot(home), Comparison("sales", "ml", day, day, [before])).name

    # 10 becomes 60 by the new share, and then 120 by a second replica.
    assert (cause(days[1], days[0]), cause(days[2], days[1])) == ("re-charge", "volume")
