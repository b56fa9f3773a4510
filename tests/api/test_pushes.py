"""The responses to pushes, and how pushes are published."""

import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.api import push_handler
from ingest.files.pushed import Body, Pushed, read_pushes
from ingest.files.reading import select_from
from ingest.intake import read_file
from models.core.errors import Refused
from models.core.settings import Settings
from models.operations import writer
from models.operations.api.batching import grouped
from models.operations.api.inbox import Push, queued
from models.operations.api.publishing import publish_waiting
from models.warehouse.lock import locked
from tests.api.calling import MINUTES, PASSED, SETTINGS, bearer, client_of, tasks
from tests.support.build import at, configure, load, pod

OUTCOMES, HOLDS, REQUESTS = (f"/api/v1/loads/{kind}" for kind in ("outcomes", "holds", "requests"))
GUESS = {"hold_id": "guess", "kind": "prewarm", "pod": "ads-0", "result": "expired", **MINUTES}


def test_counts_add_up_in_every_format_and_a_key_makes_a_repeat_harmless(client, shop, goodspend):
    admin, row = bearer(shop, "grader"), json.dumps(PASSED | {"count": 10})
    bodies = [row, f"[{row}, {row}]", f"{row}\n{row}\n{row}\n", json.dumps(PASSED | {"count": 10}, indent=2)]
    bodies.append("Service,finished_at,verdict,count,colour\r\nchat,2026-11-02 12:30,OK,10,red\r\n")
    answers = [client.post(OUTCOMES, content=body, headers=admin).json() for body in bodies]
    assert [one["rows"] for one in answers] == [1, 2, 3, 1, 1] and answers[-1]["ignored_columns"] == ["colour"]
    keyed = admin | {"Idempotency-Key": "k"}
    with ThreadPoolExecutor(8) as pool:
        repeats = list(pool.map(lambda _: client.post(OUTCOMES, content=row, headers=keyed).json(), range(8)))
    assert len({one["id"] for one in repeats}) == 1 and sum(not one["is_repeat"] for one in repeats) == 1
    publish_waiting(shop)
    assert tasks(goodspend) == {"chat": 90}
    pushed = goodspend.json("loads")[1:]
    assert [(one["source"], one["loaded_by"], one["rows"]) for one in pushed] == [("push:grader", "token grader", 9)]

    assert client.post(OUTCOMES, content=row, headers=keyed).json()["is_repeat"]
    assert "a different body" in client.post(OUTCOMES, json=PASSED, headers=keyed).json()["detail"]
    assert not client.post(OUTCOMES, content=row, headers=keyed | bearer(shop, "other")).json()["is_repeat"]
    client.post(OUTCOMES, content=row, headers=admin)
    publish_waiting(shop)
    assert tasks(goodspend) == {"chat": 110} and queued(shop) == []


def test_a_bad_push_gets_its_cause_and_stores_nothing(client, shop):
    client.headers.update(bearer(shop, "admin"))
    euros = {"request_id": "r", "model": "m", "provider": "p", "cost": 1, "currency": "eur", **MINUTES}
    cases = [
        (OUTCOMES, b'{"service": ', 400, "not valid JSON"),
        (OUTCOMES, b"service\n\xff", 400, "UTF-8"),
        (OUTCOMES, b"[" * 100_000, 400, "nested"),
        (f"{OUTCOMES}?source=x", PASSED, 400, "query"),
        (OUTCOMES, b"", 422, "no rows"),
        (OUTCOMES, [1, 2], 422, "no rows"),
        (OUTCOMES, [PASSED, 2], 422, "row 2: it is not a JSON object"),
        (OUTCOMES, {"service": "chat"}, 422, "finished_at or started_at; verdict or score"),
        (OUTCOMES, [PASSED, PASSED | {"verdict": "perhaps"}], 422, "row 2"),
        (OUTCOMES, PASSED | {"finished_at": "2062-11-02T12:00:00Z"}, 422, "days ahead"),
        (OUTCOMES, PASSED | {"count": -1}, 422, "count must be at least 0"),
        (OUTCOMES, b"service,finished_at,verdict\nchat,2026-11-02", 422, "row 2: it has only 2 of 3 cells"),
        (HOLDS, GUESS | {"end": "2026-11-01T00:00:00Z"}, 422, "end is before start"),
        (REQUESTS, euros | {"cost": 1e9, "currency": "usd"}, 422, "cost is too large"),
        (REQUESTS, euros, 422, "EUR has no exchange rate"),
        ("/api/v1/loads/invoices", PASSED, 422, "'outcomes', 'holds' or 'requests'"),
    ]
    for address, body, status, cause in cases:
        answer = client.post(address, content=body if isinstance(body, bytes) else json.dumps(body))
        assert answer.status_code == status and cause in answer.json()["detail"], answer.text
    assert "form upload" in client.post(OUTCOMES, files={"rows.json": json.dumps(PASSED)}).json()["detail"]
    assert queued(shop) == []


def test_exceeding_a_limit_names_its_setting(shop):
    admin = bearer(shop, "admin")

    def refusal(limit, send):
        configure(shop, f"{SETTINGS}[api]\n{limit}\n")
        with client_of(shop) as client:
            answer = next(one for _ in range(2000) if (one := send(client)).status_code != 202)
        assert limit.split()[0] in answer.json()["detail"]
        return answer.status_code, answer.headers.get("Retry-After")

    def sending(body):
        return lambda client: client.post(OUTCOMES, content=body(), headers=admin)

    large, small = json.dumps([PASSED] * 20).encode(), json.dumps(PASSED)
    assert refusal("max_body_mb = 0.001", sending(lambda: large)) == (413, None)
    assert refusal("max_body_mb = 0.001", sending(lambda: iter([large]))) == (413, None)  # of no stated length
    assert queued(shop) == []
    assert refusal("pushes_per_second = 2", sending(lambda: small)) == (429, "1")
    assert refusal("max_waiting_mb = 0.00001", sending(lambda: small)) == (503, "60")


def test_a_slow_push_delays_only_its_own_token(client, shop, monkeypatch):
    stuck, released = threading.Event(), threading.Event()

    def read_slowly(*arguments, real=read_pushes):
        if b"slow" in arguments[-1][0].content:
            stuck.set()
            released.wait()
        return real(*arguments)

    monkeypatch.setattr(push_handler, "read_pushes", read_slowly)
    slow, other = bearer(shop, "slow"), bearer(shop, "other")
    with ThreadPoolExecutor(2) as pool:
        try:
            pool.submit(client.post, OUTCOMES, json=PASSED | {"task_id": "slow"}, headers=slow)
            assert stuck.wait(60)
            assert pool.submit(client.post, OUTCOMES, json=PASSED, headers=other).result(60).status_code == 202
        finally:
            released.set()


def test_a_push_waits_neither_for_the_writers_lock_nor_for_a_rebuild(client, shop, goodspend):
    care = bearer(shop, "agent", "care")
    with locked(shop, 1):  # as during a settings preview
        configure(shop, f'{SETTINGS}[owners]\nteam_labels = []\nnamespaces.ml = "care"\n[warehouse]\nlock_wait_s = 0\n')
        assert client.post(OUTCOMES, json=PASSED, headers=care).status_code == 202
        assert client.post(OUTCOMES, json=PASSED | {"service": "ads"}, headers=care).status_code == 503
    assert client.post(OUTCOMES, json=PASSED | {"service": "ads"}, headers=care).status_code == 202
    publish_waiting(shop)
    assert tasks(goodspend) == {"chat": 1, "ads": 1}


def test_a_push_that_breaks_the_build_is_set_aside_until_it_can_be_built(client, shop, goodspend, monkeypatch):
    def build(con, *others, real=writer.build):
        if con.execute("from raw.outcomes where count = 13").fetchall():
            raise ZeroDivisionError
        return real(con, *others)

    admin = bearer(shop, "admin")
    for count in (1, 13, 100):
        client.post(OUTCOMES, json=PASSED | {"count": count}, headers=admin)
    with monkeypatch.context() as patch:
        patch.setattr(writer, "build", build)
        publish_waiting(shop)
    assert tasks(goodspend) == {"chat": 101} and [row["state"] for row in queued(shop)] == ["set_aside"]
    goodspend("pushes", "publish")
    assert tasks(goodspend) == {"chat": 114}


def test_a_tokens_pushes_share_a_load_unless_that_would_reorder_updates_to_one_id():
    def batches(*tokens_and_ids):
        pushes = [Push(one[0], None, "holds", [{"hold_id": one[1]}], str(n)) for n, one in enumerate(tokens_and_ids)]
        return ["".join(push.id for push in group) for group in grouped(pushes)]

    assert batches("xa", "yb", "xc") == ["02", "1"]
    assert batches("xa", "yb", "xb") == ["0", "1", "2"]


def test_a_quiet_weekend_between_pushes_costs_what_it_would_in_a_file(client, shop, goodspend):
    """The pod costs 3.6 on each day from Friday to Monday, and a task is verified on each of those two."""
    load(shop, allocations=[pod("desk-0", window=at(hours=24 * day)) for day in (4, 5, 6, 7)])
    admin = bearer(shop, "admin")
    for day in (6, 9):
        client.post(OUTCOMES, json=PASSED | {"service": "desk", "finished_at": f"2026-11-0{day} 12:30"}, headers=admin)
        publish_waiting(shop)
    [row] = goodspend.json("report", "outcomes", "--service", "desk")
    assert (row["cost_per_verified"], row["cost_left_out"]) == pytest.approx((4 * 3.6 / 2, 0))


def test_a_push_is_read_as_a_file_of_its_rows_would_be(tmp_path):
    """Alone or among others, by the quick way or the long one."""
    cells = {
        "service": ["chat", " Chat ", "Ku\u0308che", "küche's", "a\u200bb", "$1 -- x", "NA"],
        "finished_at": [
            "2026-11-02T12:00:00Z",
            "2026-11-02 12:00",
            "2026-11-02T12:00:00+05:30",
            1793620800,
            "2 Nov 2026",
        ],
        "verdict": ["pass", True, "Failed", None, 0],
        "score": [None, 0.125, "0.5", 1e-7],
        "latency_ms": [None, 1.234, 20, -1, "N/A"],
    }
    chance, settings = random.Random(1), Settings(timezone="Europe/Berlin")
    bodies = [json.dumps({name: chance.choice(some) for name, some in cells.items()}) for _ in range(12)]

    def as_file(body):
        (file := tmp_path / "rows.json").write_text(body)
        rows = select_from(read_file(file, "outcomes", settings).rows, "columns(*)::varchar", "")
        return [{name: cell for name, cell in row.items() if cell is not None} for row in rows]

    def or_refused(read):
        def attempt(body):
            try:
                return read(body)
            except Refused:
                return None

        return attempt

    sent = [Body(body.encode(), "json", "outcomes", settings) for body in bodies]
    pushed = [one.rows if isinstance(one, Pushed) else None for one in read_pushes(sent)]
    assert pushed == list(map(or_refused(as_file), bodies)) and 0 < pushed.count(None) < 6


def test_pushes_that_share_a_run_do_not_affect_one_another():
    def read(*times):
        rows = (json.dumps(PASSED | {"finished_at": time}).encode() for time in times)
        results = read_pushes([Body(row, "json", "outcomes", settings) for row in rows])
        return [one.rows[0]["finished_at"] if isinstance(one, Pushed) else str(one) for one in results]

    settings = Settings()
    assert read("2026-11-02", "2026-11-03T04:00Z") == ["2026-11-02 00:00:00", "2026-11-03 04:00:00"]
    ambiguous, clear, bad = read("02/11/2026", "13/11/2026", "soon")
    assert "is ambiguous" in ambiguous and clear == "2026-11-13 00:00:00" and "row 1: finished_at 'soon'" in bad
