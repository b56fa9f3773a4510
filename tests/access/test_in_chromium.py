"""The real server, a real browser, and stand-ins for the provider and the proxy."""

import copy
import csv
import io

import pytest
import requests

from app.dashboard.middleware import own_page
from tests.access import mocks
from tests.access.company import PROXY, ROLES, SAMPLES, SECRET, TEAMS, leaks
from tests.support.browser import Tab, browser, free_port, served
from tests.support.build import configure

PEOPLE = {
    "ada": {"email": "ada@example.com", "email_verified": True},
    "cara": {"email": "cara.c@example.com", "groups": ["care", "choir"]},
    "unverified": {"email": "ada@example.com", "email_verified": False},
}


@pytest.fixture(scope="module")
def chromium():
    with browser() as chromium:
        yield chromium


class Visitor(Tab):
    """Keeps every byte that the server sends to the page."""

    def __init__(self, chromium, url):
        super().__init__(chromium, url)
        self.received = []
        self.page.on("websocket", lambda socket: socket.on("framereceived", lambda sent: self.received.append(sent)))

    def sign_in(self, name):
        """It leads back to the same address."""
        link = self.page.url
        self.page.get_by_role("button", name="Sign in").click()
        self.page.get_by_role("link", name=name).click()
        self.page.wait_for_url(lambda url: url == link)
        return self.settle()

    def sign_out(self):
        self.page.get_by_role("button", name="Sign out").click()
        self.page.get_by_text("Sign in to Goodspend").wait_for()

    def second_tab(self):
        tab = copy.copy(self)
        tab.page = self.page.context.new_page()
        return tab

    def download_url(self):
        with self.open("chargeback").page.expect_download() as started:
            self.page.get_by_role("button", name="CSV").first.click()
        return started.value.url

    def status_of(self, url):
        return self.page.request.get(url).status

    def billed_teams(self):
        statement = self.open("chargeback").download("CSV").decode("utf-8-sig")
        return {row["team"] for row in csv.DictReader(io.StringIO(statement))}


@pytest.fixture
def port(company, monkeypatch):
    """Sets up OIDC for a server on this port."""
    monkeypatch.setenv("GOODSPEND_CLIENT_SECRET", SECRET)
    monkeypatch.setenv("GOODSPEND_COOKIE_SECRET", SECRET)
    with mocks.oidc_provider(PEOPLE) as provider:
        port = free_port()
        oidc = f'metadata_url = "{provider}/meta"\nclient_id = "goodspend"\npublic_url = "http://127.0.0.1:{port}"'
        configure(company, f"{TEAMS}{ROLES}[access.oidc]\n{oidc}")
        yield port


def test_oidc(company, chromium, port):
    with served(company, port=port) as url:
        stranger = Visitor(chromium, url).open("chargeback?team=care")
        assert "Sign in to Goodspend" in stranger.text and not stranger.page.get_by_role("dialog").count()
        assert "no access" in stranger.sign_in("unverified").text
        assert "no access" in stranger.open("data").text
        assert not leaks(stranger.received) and "chat-agent" not in str(stranger.received)

        admin = Visitor(chromium, url).open("team?name=care&period=Last+7+days").sign_in("ada")
        assert admin.title == "care"
        assert admin.billed_teams() >= {"care", "growth", "dev-tools"} and leaks(admin.received)

        member = Visitor(chromium, url).open().sign_in("cara")
        assert member.billed_teams() == {"care"}
        for admins_page in ("month_end", "plan_capacity"):
            assert member.open(admins_page).page.title().startswith("Team")
            assert "page for admins" in member.text and not member.page.get_by_text("Page not found").count()
        assert not leaks(member.received)
        assert "ad-copy" not in member.open("chargeback?team=growth").text
        assert not {"ad-copy", "CC-G"} & {*leaks(member.received)}

        whole, own = admin.download_url(), member.download_url()
        assert [one.status_of(whole) for one in (admin, member, stranger)] == [200, 403, 403]
        assert [one.status_of(own) for one in (member, stranger)] == [200, 403]
        assert requests.get(own, timeout=30).status_code == 403

        member.sign_out()
        assert not any(visitor.outside_requests for visitor in (stranger, admin, member))


@pytest.mark.parametrize(
    ("link", "page"),
    [
        ("https://goodspend.example/team?name=R%26D+x", "/team?name=R%26D+x"),
        ("https://elsewhere.example/login?a=/team", "/?a=%2Fteam"),
        ("//elsewhere.example", "/"),
        ("", "/"),
    ],
)
def test_signing_in_leads_only_to_one_of_our_pages(link, page):
    assert own_page(link) == page


def test_signing_out_ends_the_session_in_every_tab_and_for_copies_of_the_cookie(company, chromium, goodspend, port):
    loads = goodspend.json("loads")
    with served(company, port=port) as url:
        first = Visitor(chromium, url).open().sign_in("ada")
        reading, uploading, downloading = first.second_tab().open(), first.second_tab().open("data"), first.second_tab()
        download, cookies = downloading.download_url(), first.page.context.cookies()
        first.sign_out()

        first.page.context.add_cookies(cookies)
        assert first.status_of(download) == 403
        uploading.page.locator("input[type=file]").first.set_input_files(SAMPLES / "outcomes.csv")
        assert first.page.request.put(f"{url}/_stcore/upload_file/a/b").text() == "Sign in to Goodspend first."
        reading.page.locator(".st-key-menu a").first.click()
        downloading.page.get_by_role("button", name="CSV").first.click()
        for tab in (reading, uploading, downloading):
            tab.page.get_by_text("Sign in to Goodspend").wait_for()
            tab.page.close()
    with served(company, port=port):
        assert "Sign in to Goodspend" in first.open().text
        assert "growth" in first.sign_in("ada").billed_teams()
    assert goodspend.json("loads") == loads


def test_proxy(company, chromium, goodspend, monkeypatch):
    monkeypatch.setenv("PROXY_SECRET", SECRET)
    configure(company, TEAMS + ROLES + PROXY + 'secret_env = "PROXY_SECRET"')
    with (
        served(company) as url,
        mocks.proxy(url, {"X-Forwarded-Email": "cara@example.com", "X-Goodspend-Secret": SECRET}) as trusted,
        mocks.proxy(url, {"X-Forwarded-Email": "ada@example.com"}) as untrusted,
    ):
        for address in (url, untrusted):
            assert "Sign in to Goodspend" in Visitor(chromium, address).open().text

        member = Visitor(chromium, trusted)
        assert member.billed_teams() == {"care"}
        download = member.download_url()
        statuses = [member.status_of(download.replace(trusted, via)) for via in (trusted, untrusted, url)]
        assert statuses == [200, 403, 403]

        def upload(content):
            file = {"name": "verdicts.csv", "mimeType": "text/csv", "buffer": content}
            member.open("data").page.locator("input[type=file]").first.set_input_files(file)
            return member.settle()

        assert "your services are" in upload((SAMPLES / "outcomes.csv").read_bytes()).text
        upload(b"service,task_id,finished_at,verdict\nchat-agent,C-112,2026-11-02T10:57:10Z,pass\n")
        member.page.get_by_role("button", name="Confirm and load").first.click()
        member.page.get_by_test_id("stAlertContentSuccess").wait_for()
        assert "cara@example.com" in goodspend.json("loads")[-1].values()

        company.settings_file.unlink()
        assert "no access" in member.open().text
        assert "Sign in to Goodspend" in Visitor(chromium, url).open().text
