"""A small company with two months of bills, for the tests that only read."""

from datetime import datetime, timedelta

from tests.support.build import at, configure, hold, idle, load, pod, request

NOV, OCT, DEC = "2026-11", "2026-10", "2026-12"
FORMULA, IMAGE = "=1+1", "<b>![](x)"
SETTINGS = """
currency = "EUR"
[finance]
issuer = "GPU Platform"
entity = "0100"
expense_account = "06400"
recovery_account = "04900"
recovery_cost_center = "0001"
[teams.Search]
cost_center = "0042"
gl_account = "06410"
[teams.support]
cost_center = "0043"
"""


def team(name):
    return f'{{"team": "{name}"}}'


def whole_month(year, month, cost, **other):
    """One allocation that covers a month in UTC."""
    start = datetime(year, month, 1)
    end = (start + timedelta(days=32)).replace(day=1)
    return pod(cost=cost, window=start, length=end - start, **other)


def build_company(home):
    """November: a $60 shared pod-hour, $30 idle, $1.20 overhead, a wrong pre-warm, and an invoice of 100."""
    configure(home, SETTINGS)
    october = at(days=-20)
    load(
        home,
        allocations=[
            pod(cost=60),
            idle(30),
            pod("dns-0", 1.2, gpus=0, namespace="kube-system"),
            pod("web-0", 1, gpus=0, cluster="lab", labels=team(FORMULA)),
            pod("web-1", 2, gpus=0, cluster="lab", labels=team(IMAGE)),
            pod("spare-0", 6, cluster="lab"),
            pod(cost=48, window=october),
        ],
        requests=[
            request(at(0), at(30), team="search"),
            request(at(20), at(30), team="support"),
            request(october, october + timedelta(minutes=15), team="search"),
        ],
        holds=[hold("prewarm", at(0), at(10), "spare-0", team="support", result="expired")],
        invoices=[
            {"month": NOV, "cluster": "prod", "amount": 110.0, "item": "cloud bill"},
            {"month": NOV, "cluster": "prod", "amount": -10.0, "item": "credits"},
        ],
    )
    return home


def totals(goodspend, month, column="total"):
    return {row["team"]: row[column] for row in goodspend.json("chargeback", month) if row[column]}
