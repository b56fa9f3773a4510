"""Setting Goodspend up in a browser."""

import csv
import io
import re
from datetime import datetime, timedelta

import pytest

from models.core.home import Home
from tests.support.build import at, configure, costs, load, pod, request
from tests.support.opencost_server import OpenCostServer, allocation_body, container

DAY = timedelta(days=1)
FILE = "# Ask finance first.\n[teams.research]\nmonthly_budget = 100  # agreed in May\n"


@pytest.fixture(scope="module")
def with_findings(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("doubtful"))
    configure(home, FILE)
    bill = [pod("vllm-llama-0", 6), pod("notebook-0", 4100, labels=None, namespace="research-lab")]
    load(home, allocations=bill, requests=[request(at(n), at(n + 1), None, model="llama-70b") for n in range(12)])
    return home


def test_a_new_admin_gets_from_an_empty_home_to_a_closed_and_exported_month(visit):
    days = [datetime(2025, 9, 1) + n * DAY for n in range(30)]
    bill = allocation_body(*([container(day, "chat-0", 72, end=day + DAY)] for day in days))
    graded = [f"chat,2025-09-{day:02}T12:00:00Z,{verdict}" for day in range(1, 31) for verdict in ("pass", "fail")]

    admin = visit().open()
    assert not re.search(r"goodspend \w|--\w", admin.text)
    admin.follow("Upload a file").upload("september.json", bill)
    assert "Read as: OpenCost allocations" in admin.words
    admin.press("Confirm and load").upload("graded.csv", "\n".join(["service,finished_at,verdict", *graded]).encode())
    admin.page.get_by_text("All of its tasks").click()
    assert "$2,160" in admin.settle().press("Confirm and load").follow("See the figures").words

    admin.go_to("Settings").go_to("Services").choose("Service", "chat").type("Must pass, %", "90")
    assert "chat $72.00 $72.00 No" in admin.review()
    admin.save().go_to("Prices").page.get_by_text("An hourly price").click()
    admin.settle().type("A GPU-hour", "2,50")
    # 720 GPU-hours at 2.50, in place of 3.
    assert "September 2025 Team Bill now Bill after Change ml $2,160.00 $1,800.00" in admin.review("Review rate")
    admin.save().go_to("Teams").choose("Team", "ml").type("Monthly budget, USD", "2000").type("Cost centre", "0410")
    assert "No team's bill changes" in admin.review()
    admin.save()

    assert not re.search(r"goodspend \w|--\w|\[\w", admin.go_to("Month end").text)
    assert "September 2025 is closed" in admin.press("Close September").words
    [row] = csv.DictReader(io.StringIO(admin.download("Download CSV").decode("utf-8-sig")))
    assert (row["team"], row["cost_center"], row["total"]) == ("ml", "0410", "1800.00")
    settings = admin.home.settings()
    assert (settings.service("chat").min_pass_rate, settings.team("ml").monthly_budget) == (0.9, 2000)
    assert not admin.errors


def test_two_addresses_lead_to_a_first_figure(visit):
    admin = visit()
    configure(admin.home, "[pull]\nfirst_days = 1\n")
    with OpenCostServer() as server:
        admin.open().follow("Connect OpenCost").type("OpenCost's address", "opencost:9003").press("Connect")
        assert "Address: give an address that begins with http://" in admin.errors[0]
        # The stand-in is no Prometheus, which the test must tell.
        admin.type("OpenCost's address", server.url).type("Prometheus's address, if you have it", server.url)
        said = admin.review("Connect")
        assert "opencost Found" in said and "prometheus Failed" in said
        assert "The ledger holds $288" in admin.save().words  # 24 hours at 3, and 9 idle
    assert "$288" in admin.follow("See what it bought").words


def test_a_finding_leads_to_a_form_and_the_change_can_be_reverted(visit, with_findings):
    admin = visit(with_findings).open("data")
    assert not re.search(r"goodspend \w|--\w|\[\w", admin.text)
    admin.follow("12 requests match no workload")
    said = admin.review("Review these")
    assert "prod/ml/vllm-llama" in said and "Requests with no workload go from 12 to 0" in said
    admin.save().go_to("Data").follow("$4,100 has no owner")
    assert "research $0.00 $4,100.00" in admin.review("Review these")
    admin.save()
    assert costs(admin.home, "team") == {"ml": 6, "research": 4100}
    assert admin.home.settings_file.read_text().startswith(FILE)

    admin.go_to("History").choose("Take a change back", "2: Owner of research-lab")
    assert "research-lab $0.00 $4,100.00" in admin.review()
    assert costs(admin.save().home, "team") == {"ml": 6, "research-lab": 4100}


def test_two_admins_do_not_overwrite_each_other(visit, with_findings):
    ana, bo = (visit(with_findings).open("team_settings?team=Research") for _ in range(2))
    ana.type("Monthly budget, USD", "200").review()
    ana.save()
    bo.type("Monthly budget, USD", "300").press("Review")
    assert "Someone else has changed teams.research.monthly_budget" in bo.words
    assert bo.box("Monthly budget, USD").input_value() == "200"

    ana.type("Monthly budget, USD", "400").review()
    ana.save()
    bo.type("Cost centre", "7").review()
    assert bo.save().home.settings_file.read_text() == FILE.replace("100", "400") + 'cost_center = "7"\n'


def test_a_read_only_file_gets_the_lines_to_paste(visit, with_findings):
    admin = visit(with_findings)
    admin.home.settings_file.chmod(0o444)
    admin.open("team_settings").choose("Team", "Another…").type("Team: its name", "Sales")
    said = admin.type("Monthly budget, USD", "1 500").review()
    assert "Add at the end: [teams.Sales] monthly_budget = 1500" in said
    assert not admin.page.get_by_role("dialog").get_by_role("button", name="Save").count()
