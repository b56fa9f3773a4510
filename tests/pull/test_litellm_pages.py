"""LiteLLM's paged API: saved pages, and pulls from a stand-in."""

import json
from datetime import date, datetime

import pytest

from ingest.files.options import ReadOptions
from ingest.intake import read_file
from ingest.remote.source import HourRange
from ingest.sources.litellm.api import ApiLog
from models.core.errors import Refused
from models.core.settings import Settings
from models.core.settings.sources import Endpoint
from tests.pull.test_litellm import PROMPT, entry
from tests.support.build import at, configure, costs, load, pod
from tests.support.json_server import json_server

SETTINGS = '[models]\nchat = "llm"\n[policy]\nstandby = "owner"\n'
CALLS = [entry(f"r{n}", minute, minute + 6) for n, minute in enumerate([150, 130, 70, 30, 10])]


def page(number, calls=CALLS, size=2, **other):
    shown = calls[(number - 1) * size : number * size]
    counts = {"total": len(calls), "page": number, "page_size": size, "total_pages": -(-len(calls) // size)}
    return {"data": shown} | counts | other


def saved(file, *pages):
    file.write_text("\n".join(json.dumps(one, default=lambda t: f"{t.isoformat()}Z") for one in pages))
    return file


@pytest.mark.parametrize(
    ("pages", "covered"),
    [
        ([page(1)], (at(130), at(150))),
        ([page(2), page(1)], (at(30), at(150))),
        ([page(1), page(3)], "nothing"),
        ([page(4)], (None, None)),
        ([page(1, [CALLS[1], CALLS[0], *CALLS[2:]], size=3)], "nothing"),
        ([page(1, CALLS[:2], total_is_capped=True)], (at(130), at(150))),
        ([page(1), page(2), page(3)], "all"),
        ([page(n, total=2, total_pages=1, total_is_capped=True) for n in (1, 2, 3)], "all"),
        ([page(1, CALLS[:2]), page(1, CALLS[2:], size=3)], "all"),
        ([page(1, [])], "all"),
    ],
    ids=["one", "two", "a gap", "past the end", "by spend", "capped", "all", "past the cap", "two days", "empty"],
)
def test_pages_cover_only_what_they_prove(tmp_path, pages, covered):
    days = ReadOptions(first_day=date(2026, 11, 2), last_day=date(2026, 11, 2))
    batch = read_file(saved(tmp_path / "log", *pages), "requests", Settings(), days)
    assert ("more pages" in " ".join(batch.warnings)) == (covered != "all")
    if covered == "nothing":
        assert batch.covers_from == batch.covers_to is not None
    else:
        assert (batch.covers_from, batch.covers_to) == ((at(hours=-12), at(hours=12)) if covered == "all" else covered)


def test_one_page_shows_no_standby_and_all_of_them_do(home, goodspend, tmp_path):
    configure(home, SETTINGS)
    load(home, allocations=[pod(cost=10, window=at(hours=n)) for n in range(3)])
    files = [saved(tmp_path / f"{n}.json", page(n)) for n in (1, 2, 3)]
    assert "only 2026-11-02 14:10:00 to 2026-11-02 14:30:00 UTC" in goodspend("load", "requests", files[0]).err
    assert costs(home, "state") == {"unmeasured": 30}
    assert "more pages" not in goodspend("load", "requests", *files).err
    assert costs(home, "state") == {"serving": 5, "standby": 25}


def test_an_empty_page_is_a_quiet_day(home, goodspend, tmp_path):
    configure(home, SETTINGS)
    load(home, allocations=[pod(cost=10), pod(cost=10, window=at(days=1))])
    goodspend("load", "requests", saved(tmp_path / "monday.json", page(1, CALLS[3:])))
    empty = saved(tmp_path / "tuesday.json", page(1, []))
    goodspend("load", "requests", empty, "--from", "2026-11-03", "--to", "2026-11-03")
    assert costs(home, "state") == {"serving": 2, "standby": 18}


class SpendApi:
    """Includes both ends, stops counting at a cap, and puts calls of one time in no fixed order."""

    def __init__(self, calls, most=1000, can_sort=True, is_admin=True):
        self.is_admin = is_admin
        self.calls, self.most, self.can_sort, self.asked = calls, most, can_sort, 0

    def __call__(self, path, query, headers):
        self.asked += 1
        if headers["Authorization"] != "Bearer sk-admin":
            return 401, {"error": {"message": f"Invalid key {headers['Authorization']}"}}
        if path != "/spend/logs/v2" or int(query["page_size"]) > self.most:
            return 422, {"detail": "page_size"}
        if "team_id" in query:
            return (200, page(1, [])) if self.is_admin else (403, {"detail": "Not authorized to view team spend"})
        start, end = (datetime.strptime(query[one], "%Y-%m-%d %H:%M:%S") for one in ("start_date", "end_date"))
        found = [one for one in self.calls if start <= one["startTime"] <= end]
        if self.can_sort and self.asked % 2:
            found.reverse()
        found.sort(key=lambda one: one["startTime"], reverse=not self.can_sort or query["sort_order"] == "desc")
        capped = {"total": min(len(found), 1000), "total_pages": 1, "total_is_capped": len(found) > 1000}
        return 200, page(int(query["page"]), found, int(query["page_size"]), **capped)


@pytest.mark.parametrize("habits", [{}, {"most": 100, "can_sort": False}], ids=["today's", "an earlier one"])
def test_a_busy_hour_is_read_whole_and_once(monkeypatch, habits):
    monkeypatch.setenv("KEY", "sk-admin")
    calls = [{"request_id": n, "startTime": at(seconds=n // 3 * 4.5)} for n in range(-3, 2403)]
    with json_server(SpendApi(calls, **habits)) as url:
        read = list(ApiLog(Endpoint(url=url, token_env="KEY")).during(HourRange(at(0), at(60))))
    assert sorted(one["request_id"] for one in read) == list(range(2400))


@pytest.mark.parametrize(
    ("body", "said"), [({"hello": 1}, "did not answer with LiteLLM's spend log"), (page(1), "outside the hour")]
)
def test_a_response_for_another_hour_is_refused(body, said):
    with json_server(lambda *_: (200, body)) as url, pytest.raises(Refused, match=said):
        list(ApiLog(Endpoint(url=url)).during(HourRange(at(0), at(60))))


def test_a_pull_from_the_api_splits_a_model_and_takes_late_calls(home, goodspend, clock, monkeypatch):
    api = SpendApi(CALLS[3:])
    clock(at(140))
    with json_server(api) as url:
        configure(home, f'{SETTINGS}[sources.gateway]\ntype = "litellm"\nurl = "{url}"\ntoken_env = "KEY"')
        load(home, allocations=[pod(cost=10, window=at(hours=n)) for n in (-1, 0, 1)])
        monkeypatch.setenv("KEY", "sk-wrong")
        refused = goodspend("pull", code=1)
        assert "401" in refused.err and "sk-wrong" not in refused.err + refused.out
        monkeypatch.setenv("KEY", "sk-admin")
        assert "for chat" in goodspend("init").out
        goodspend("pull", "--from", "2026-11-02")
        api.calls = CALLS[2:]
        goodspend("pull")
        assert goodspend.json("pull")[0]["status"] == "nothing new"
    assert costs(home, "team", "state") == {("team-7", "serving"): 3, ("ml", "standby"): 17, ("ml", "unmeasured"): 10}
    assert not [file for file in home.path.rglob("*") if file.is_file() and PROMPT.encode() in file.read_bytes()]


def test_a_key_that_sees_only_its_own_calls_covers_nothing(home, goodspend, clock, monkeypatch):
    clock(at(140))
    monkeypatch.setenv("KEY", "sk-admin")
    with json_server(api := SpendApi(CALLS[3:], is_admin=False)) as url:
        configure(home, f'{SETTINGS}[sources.gateway]\ntype = "litellm"\nurl = "{url}"\ntoken_env = "KEY"')
        load(home, allocations=[pod(cost=10)])
        assert "only its own calls" in goodspend("pull", "--from", "2026-11-02").err
        assert costs(home, "state") == {"unmeasured": 10}
        api.is_admin = True
        goodspend("pull", "--from", "2026-11-02")
    assert costs(home, "state") == {"serving": 2, "standby": 8}
