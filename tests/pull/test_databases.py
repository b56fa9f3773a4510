import pytest

from ingest.pull import run
from ingest.pull.feeds import configured
from ingest.remote.feed import PullOptions
from models.core.errors import Refused
from models.operations import writer
from models.operations.current import open_snapshot
from tests.support.build import at, configure, costs, load, pod
from tests.support.postgres_server import PASSWORD

pytestmark = pytest.mark.usefixtures("clock")
RESULTS = """create table results (
    service text, task_id text, finished_at timestamp, verdict text, count integer, "Changed" timestamp
)"""


def connect(home, database, query="select * from results;", kind="outcomes", more='cursor = "changed"'):
    configure(home, f'[sources.own]\n{database.login}kind = "{kind}"\nquery = """{query} """\n{more}')


def add(database, *tasks, changed="12:30", finished="2026-11-02 12:10", verdict="pass", count=1):
    values = (f"('llm', nullif('{t}', ''), '{finished}', '{verdict}', {count}, '2026-11-02 {changed}')" for t in tasks)
    database(f"insert into results values {', '.join(values)}")


def fetched(home):
    return [
        row for batches in configured(home)[0].rounds(PullOptions()) for one in batches for row in one.rows.to_pylist()
    ]


def report(goodspend, column="verified"):
    return goodspend.json("report", "outcomes")[0][column]


def test_rows_that_share_a_cursor_are_neither_lost_nor_counted_twice(home, goodspend, database):
    database(RESULTS)
    connect(home, database, more='cursor = "changed"\nbatch_rows = 3')
    load(home, allocations=[pod()])
    add(database, "a", "b", "c", "d")
    [first] = goodspend.json("pull")
    assert (first["loads"], first["added"], fetched(home)) == (2, 4, [])

    writer.undo(home, 3)  # as if the pull had stopped in the middle of the tie
    assert {row["task_id"] for row in fetched(home)} == set("abcd")
    add(database, "late")
    add(database, "a", changed="12:50", verdict="fail")
    goodspend("pull", "own")
    assert (report(goodspend), report(goodspend, "tasks")) == (4, 5)
    add(database, "new", changed="12:51")
    assert [row["task_id"] for row in fetched(home)] == ["new"]


def test_a_row_committed_behind_the_cursor_is_found_and_a_new_query_starts_over(home, goodspend, postgres):
    postgres(RESULTS, 'alter table results alter "Changed" type timestamptz')
    connect(home, postgres)
    add(postgres, "old", changed="11:00")
    add(postgres, "newest")
    goodspend("pull")
    assert fetched(home) == []
    add(postgres, "slow", changed="12:25")
    assert [row["task_id"] for row in fetched(home)] == ["slow", "newest"]
    connect(home, postgres, "select * from results where task_id::text not like ':no%' -- all")
    assert len(fetched(home)) == 3
    assert not [file for file in home.path.rglob("*") if file.is_file() and PASSWORD.encode() in file.read_bytes()]


def test_counts_bring_their_whole_day_along(home, goodspend, sqlite):
    sqlite(RESULTS)
    connect(home, sqlite)
    load(home, allocations=[pod()])
    add(sqlite, "", count=1000, finished="2026-11-01 12:10", changed="12:00")
    add(sqlite, "", count=10, changed="12:20")
    add(sqlite, "named")
    goodspend("pull")
    add(sqlite, "", count=5, changed="12:40")
    assert sorted(row["count"] for row in fetched(home)) == [5, 10]
    goodspend("pull")
    assert report(goodspend) == 10 + 1 + 5


def test_a_day_without_outcomes_between_two_batches_keeps_its_cost(home, goodspend, sqlite):
    sqlite(RESULTS)
    connect(home, sqlite, more='cursor = "changed"\nbatch_rows = 1')
    load(home, allocations=[pod(cost=1, window=at(days=n)) for n in range(3)])
    add(sqlite, "monday")
    add(sqlite, "wednesday", finished="2026-11-04 12:10", changed="12:40")
    goodspend("pull")
    assert report(goodspend, "cost_per_verified") == 3 / 2


def test_a_request_log_covers_its_silent_hours(home, goodspend, sqlite, clock):
    sqlite("create table calls as select 1 id, '2026-11-02 13:00' began, '2026-11-02 13:15' ended, 'llm-0' pod")
    mapping = '[imports.calls]\ntimezone = "Europe/Berlin"\nmap = {request_id="id", start="began", end="ended"}'
    connect(home, sqlite, "select * from calls", "requests", f'cursor = "id"\nmapping = "calls"\n{mapping}')
    load(home, allocations=[pod(cost=4, window=at(hours=n)) for n in (-1, 0, 1)])
    clock(at(80))
    goodspend("pull")
    assert costs(home, "state") == {"serving": 1, "standby": 3, "unmeasured": 8}
    assert goodspend.json("pull")[0]["status"] == "nothing new"
    clock(at(140))
    goodspend("pull")
    assert costs(home, "state") == {"serving": 1, "standby": 7, "unmeasured": 4}


def test_without_a_cursor_everything_is_read_and_stored_if_it_changed(home, goodspend, sqlite):
    sqlite("create table bills as select '2026-11' month, 'prod' cluster, 100 amount")
    connect(home, sqlite, "select * from bills", "invoices", "")
    assert [goodspend.json("pull")[0]["loads"] for _ in range(2)] == [1, 0]
    sqlite("update bills set amount = 120")
    goodspend("pull")
    assert open_snapshot(home).select("select amount from invoices") == [{"amount": 120}]


@pytest.mark.parametrize("query", ["delete from results returning *", "select *, nextval('ids') from results"])
def test_a_query_cannot_write(home, database, query):
    database(RESULTS, *(["create sequence ids"] if "postgres" in database.url else []))
    add(database, "a")
    connect(home, database, query)
    assert run.probe(configured(home))[0]["status"] == "failed"
    assert database("select count(*) from results") == [(1,)]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("select * from nowhere", "nowhere"),
        ("select service from results", "no column changed, its cursor"),
        ('select verdict, finished_at, "Changed" from results', "no column for service"),
        ('select service, task_id, verdict, finished_at, -1 as count, "Changed" from results', "task_id a"),
    ],
)
def test_a_wrong_query_is_explained(home, database, query, words):
    database(RESULTS)
    add(database, "a")
    connect(home, database, query)
    [check] = run.probe(configured(home))
    assert check["status"] == "failed"
    assert words in check["message"]


@pytest.mark.parametrize("password", ["wr0ng", "wr0ng@wr0ng"])
def test_a_wrong_password_is_not_repeated(home, goodspend, postgres, password):
    postgres.login = f'url = "{postgres.url.replace("@", f":{password}@")}"\n'
    connect(home, postgres)
    result = goodspend("init", code=1)
    assert "password" in result.out
    assert "wr0ng" not in result.out + result.err


def test_a_missing_sqlite_file_is_not_created(home, goodspend, sqlite, tmp_path):
    connect(home, sqlite)
    assert "There is no database" in goodspend("init", code=1).out
    assert not (tmp_path / "own.db").exists()


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ('url = "sqlite:///x"', "needs kind and query"),
        ('path = "inbox"', "takes no path"),
        ('type = "litellm"', "either url or url_env"),
        ('type = "folder"\npath = "x"\nkind = "results"', "not a kind of input"),
    ],
)
def test_an_incomplete_source_is_refused(home, table, words):
    configure(home, f"[sources.own]\n{table}")
    with pytest.raises(Refused, match=words):
        home.settings()
