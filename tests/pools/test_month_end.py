"""The auditor's pack and the FOCUS export of a month with GPUs, hosted calls, a tariff and a correction."""

import csv
import io
import shutil
import subprocess
from contextlib import chdir
from decimal import Decimal
from zipfile import ZipFile

import duckdb
import pytest

from models.core.home import Home
from tests.pools.cases import START, TARIFF, pool, totals
from tests.support.build import at, call, load, pod
from tests.support.cli import Goodspend


@pytest.fixture(scope="module")
def goodspend(tmp_path_factory):
    goodspend = Goodspend(Home(tmp_path_factory.mktemp("closed")))
    home, december = goodspend.home, pool(days=30)
    load(home, allocations=[pod(cost=10)])
    goodspend("close", "2026-11", "--force")
    december["allocations"] += [
        pod(f"web-{number}", 10 / 3, gpus=0, window=at(days=30), labels='{"team": "Web"}') for number in range(3)
    ]
    december["requests"] += [
        call(at(days=30), "gpt", team="small", input_tokens=900_000, output_tokens=100_000, cost=2.0),
        call(at(days=30), "gpt", team="big", input_tokens=2_000_000, output_tokens=1_000_000, cost=6.0),
        call(at(), "gpt", team="ml", cost=500.0),
    ]
    december["allocations"].append(pod(cost=7, window=at(days=1)))
    invoices = [{"month": "2026-12", "cluster": "prod", "amount": 173.17}]
    reservations = [{"starts": START, "team": "web", "gpus": 0.1}]
    load(home, **december, tariffs=[TARIFF], invoices=invoices, reservations=reservations)
    goodspend("close", "2026-12", "--force")
    load(home, allocations=[pod(cost=99, window=at(days=31))])
    return goodspend


@pytest.fixture(scope="module")
def pack(goodspend, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pack")
    goodspend("audit-pack", "2026-12", "-o", folder / "pack.zip")
    ZipFile(folder / "pack.zip").extractall(folder)
    return folder


def test_the_checksums_hold_and_one_is_the_printed_hash(goodspend, pack):
    if not shutil.which("sha256sum"):
        pytest.skip("sha256sum is not installed")
    subprocess.run(["sha256sum", "-c", "--strict", "SHA256SUMS"], cwd=pack, check=True, capture_output=True)
    sums = dict(line.split()[::-1] for line in (pack / "SHA256SUMS").read_text().splitlines())
    assert sums.keys() == set(ZipFile(pack / "pack.zip").namelist()) - {"SHA256SUMS"}
    assert sums["statement-hashed.json"] in goodspend("chargeback", "2026-12", "--format", "html").out


def test_plain_sql_works_the_statement_out_again_despite_late_data(goodspend, pack):
    with chdir(pack):
        worked = duckdb.connect().execute((pack / "statement.sql").read_text()).fetchall()
    closed = {team.lower(): total for team, total in totals(goodspend, "2026-12").items()}
    assert {team: float(total) for team, total in worked} == closed
    assert sum(total for _, total in worked) == Decimal("173.17") + 8 + 507


def test_an_open_month_has_no_pack(goodspend):
    assert "close 2027-01" in goodspend("audit-pack", "2027-01", code=1).err


@pytest.fixture(scope="module")
def focus(goodspend):
    return list(csv.DictReader(io.StringIO(goodspend("chargeback", "2026-12", "--format", "focus").out)))


def bought(focus, **wanted):
    rows = (row for row in focus if row.items() >= wanted.items() and row["ChargeCategory"] == "Usage")
    return {row["x_Team"]: (float(row["ConsumedQuantity"]), row["ConsumedUnit"]) for row in rows}


def test_a_focus_row_says_what_was_bought(focus):
    assert bought(focus, x_State="api") == {"small": (1e6, "Tokens"), "big": (3e6, "Tokens")}
    assert bought(focus, x_Family="tariff") == {"big": (1e7, "Tokens"), "small": (7e5, "Tokens")}
    assert all(row["ChargeDescription"].isascii() for row in focus)
    assert bought(focus, x_State="general") == {"Web": (3, "Hours")}
    assert sum(Decimal(row["BilledCost"]) for row in focus) == Decimal("173.17") + 8 + 507


def test_a_focus_correction_goes_under_what_it_corrects(focus):
    columns = ("SubAccountId", "ServiceProviderName", "ServiceName", "BilledCost")
    [hosted, own] = [[row[name] for name in columns] for row in focus if row["ChargeClass"] == "Correction"]
    assert hosted == ["api:openai", "openai", "Hosted API", "500.00"]
    assert (own[0], *own[2:]) == ("prod", "Kubernetes", "7.00")
