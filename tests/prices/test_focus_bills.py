import csv
import json
from decimal import Decimal

import duckdb
import pytest

from ingest.files.input_file import InputFile
from ingest.files.reading import rows_of
from ingest.intake import ReadOptions, validate_file
from models.core.errors import Refused
from models.core.settings import Settings
from tests.support.build import configure, load, pod

HEADER = [
    "BillingPeriodStart",
    "BilledCost",
    "EffectiveCost",
    "BillingCurrency",
    "SubAccountId",
    "ChargeCategory",
    "Tags",
]
NOVEMBER, EKS = "2026-11-01T00:00:00Z", json.dumps({"team": "ml", "aws:eks:cluster-name": "prod"})
LINES = [
    [NOVEMBER, "5", "4", "USD", "111", "Usage", EKS],
    ["2026-11-01 00:00:00", "2.5E0", "1", "USD", "111", "Usage", EKS],
    [NOVEMBER, "0.500", "NULL", "USD", "111", "Tax", EKS],
    ["2026-11-30T16:00:00Z", "-1", "-1", "USD", "111", "Credit", EKS],  # December, as billed in UTC+8
    [NOVEMBER, "100", "90", "USD", "222", "Usage", "NULL"],
    [NOVEMBER, "700", "700", "JPY", "333", "Usage", json.dumps([{"key": "goog-k8s-cluster-name", "value": "jp"}])],
]
TAGGED = {("2026-11", "prod", "USD"): 8, ("2026-12", "prod", "USD"): -1, ("2026-11", "jp", "JPY"): 700}


def write(file, lines=LINES):
    with file.open("w", newline="") as out:
        csv.writer(out).writerows([HEADER, *lines])
    return file


def read(file, settings=None, **options):
    how = ReadOptions(**options)
    reading = validate_file(InputFile(file, how), "invoices", Settings(**settings or {}), how)
    rows = rows_of(reading.accepted(False))
    return {(row["month"], row["cluster"], row["currency"]): row["amount"] for row in rows}, " ".join(reading.notes)


@pytest.fixture
def bill(tmp_path):
    return write(tmp_path / "bill.csv")


def test_lines_go_to_the_cluster_that_the_cloud_tagged_and_the_rest_is_named(bill):
    sums, notes = read(bill)
    assert sums == TAGGED
    assert "left out, as they match no cluster: 100.00 USD in 1 lines" in notes


@pytest.mark.parametrize("tags", [{"aws:eks:cluster-name": None}, [{"key": "eks:cluster-name", "value": None}]])
def test_a_null_tag_names_no_cluster(tmp_path, tags):
    sums, notes = read(write(tmp_path / "bill.csv", [*LINES, [NOVEMBER, "9", "9", "USD", "1", "", json.dumps(tags)]]))
    assert sums == TAGGED and "109.00 USD in 2 lines" in notes


def test_json_lines_and_parquet_with_a_map_of_tags(bill, tmp_path):
    (lines := tmp_path / "bill.jsonl").write_text(
        "\n".join(json.dumps(dict(zip(HEADER, one, strict=True))) for one in LINES)
    )
    duckdb.connect().execute(f"""
        copy (
            select BillingPeriodStart::timestamptz as BillingPeriodStart, BilledCost::double as BilledCost,
                BillingCurrency, Tags::json::map(varchar, varchar) as Tags
            from read_csv('{bill}', all_varchar = true) where SubAccountId = '111'
        ) to '{tmp_path / "bill.parquet"}'""")
    assert read(lines)[0] == TAGGED
    assert read(tmp_path / "bill.parquet")[0] == {key: amount for key, amount in TAGGED.items() if "prod" in key}


def test_the_settings_or_the_flags_say_whose_lines_they_are(bill):
    clusters = {"a": {"focus": {"SubAccountId": "1*", "Tags.team": "ML"}}, "b": {"focus": [{"SubAccountId": "222"}]}}
    assert read(bill, {"clusters": clusters})[0] == {
        ("2026-11", "a", "USD"): 8,
        ("2026-12", "a", "USD"): -1,
        ("2026-11", "b", "USD"): 100,
    }
    assert read(bill, set={"cluster": "all"})[0]["2026-11", "all", "USD"] == 108
    assert read(bill, map={"cluster": "SubAccountId"}, values={"222": "lab"})[0]["2026-11", "lab", "USD"] == 100
    assert read(bill, map={"cluster": "Tags.team", "amount": "EffectiveCost"})[0]["2026-11", "ml", "USD"] == 5
    assert read(bill, leave_out={"ChargeCategory": ["tax"]})[0]["2026-11", "prod", "USD"] == Decimal("7.5")


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (LINES[4:5], "none of its lines matches a cluster"),
        ([[NOVEMBER, "1,5", *LINES[0][2:]]], "BilledCost '1,5' is not a plain number"),
        ([["soon", *LINES[0][1:]]], "is not a month"),
        ([[*LINES[0][:3], "YEN", *LINES[0][4:]]], "currency is unknown"),
        ([[*LINES[0][:3], "NULL", *LINES[0][4:]]], "has no BillingCurrency"),
    ],
)
def test_a_bill_that_cannot_be_trusted_is_refused(tmp_path, lines, reason):
    with pytest.raises(Refused, match=reason):
        read(write(tmp_path / "bill.csv", lines))


def test_the_files_of_one_bill_add_up(goodspend, tmp_path):
    first, second = write(tmp_path / "1.csv", LINES[:1]), write(tmp_path / "2.csv", LINES[1:3])
    goodspend("load", "invoices", first, second, first)
    assert "is already load 1" in goodspend("load", "invoices", second, first).out
    assert [row["invoiced"] for row in goodspend.json("month", "invoices", "2026-11")] == [8]


def invoiced(goodspend):
    return [row["invoiced"] for row in goodspend.json("month", "invoices", "2026-11")]


def test_a_second_file_of_a_bill_asks_whether_it_adds_or_replaces(goodspend, tmp_path):
    load(goodspend.home, allocations=[pod(cost=8)])
    first, second = write(tmp_path / "1.csv", LINES[2:3]), write(tmp_path / "2.csv", LINES[:2])

    def found():
        return [(row["severity"], row["cost"]) for row in goodspend.json("check") if row["code"] == "replaced_bill"]

    goodspend("load", "invoices", first)
    question = goodspend("load", "invoices", second, code=1).err
    assert "--add" in question and "--replace" in question and invoiced(goodspend) == [0.5]
    for _ in range(2):
        goodspend("load", "invoices", second, "--add")
    goodspend("compact")
    assert (invoiced(goodspend), found()) == ([8], [])
    goodspend("undo", 3)

    said = "2026-11, prod, cloud bill: 0.50 USD of load 2 (1.csv) becomes 7.50 USD"
    assert said in goodspend("load", "invoices", second, "--replace").err
    assert (invoiced(goodspend), found()) == ([7.5], [("warning", 0.5)])
    goodspend("load", "invoices", first, second, "--replace")
    assert (invoiced(goodspend), found()) == ([8], [])


def test_numbered_parts_in_a_drop_folder_add_up_and_any_other_file_asks(goodspend, monkeypatch):
    monkeypatch.setattr("ingest.pull.folder.QUIET_S", 0)
    configure(goodspend.home, '[sources.bills]\ntype = "folder"\npath = "bills"\nkind = "invoices"')
    (folder := goodspend.home.path / "bills").mkdir()
    for name, lines, total in (("1", LINES[:1], 5), ("2", LINES[2:3], 5.5), ("1", LINES[:2], 8)):
        write(folder / f"bill-0000{name}.csv", lines)
        assert (goodspend.json("pull")[0]["loads"], invoiced(goodspend)) == (1, [total])
    assert goodspend.json("pull")[0]["status"] == "nothing new"

    write(folder / "bill-20261201.csv", LINES[1:2])
    assert "--replace" in goodspend("pull", code=1).err and invoiced(goodspend) == [8]
    goodspend("pull", "--replace")
    assert invoiced(goodspend) == [2.5]
