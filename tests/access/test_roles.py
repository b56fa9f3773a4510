"""Who someone is, what role that gives them, and when the server will not start."""

import tomllib

import pytest
from streamlit.runtime.context import StreamlitHeaders

from app.dashboard.launch import require_sign_in_beyond_loopback
from app.dashboard.sign_in import SignIn, from_claims, from_headers
from models.core.errors import Refused
from models.core.settings import Settings
from models.core.settings.access import Access, Oidc, Proxy
from models.operations.access import Person, teams_of
from tests.access.company import PROXY, ROLES, TEAMS
from tests.support.browser import free_port
from tests.support.build import configure

SETTINGS = Settings.model_validate(tomllib.loads(TEAMS + ROLES + PROXY))
OIDC = Oidc(metadata_url="http://127.0.0.1/meta", client_id="goodspend", public_url="http://127.0.0.1")
CLAIMS = {"is_logged_in": True, "iat": 1000, "sub": "42", "email": "cara@example.com"}


@pytest.mark.parametrize(
    ("email", "groups", "teams"),
    [
        ("ada@EXAMPLE.com", [], None),
        ("cara@example.com", ["finops"], None),
        ("cara@example.com", [], {"care"}),
        ("gus@example.com", ["care"], {"care", "growth"}),
        (None, ["care"], {"care"}),
        ("cara@example.com.example.org", [], set()),
        ("group:finops", ["Ada@example.com", "FinOps"], set()),
    ],
)
def test_roles_come_from_email_or_group(email, groups, teams):
    assert teams_of(Person("someone", email, frozenset(groups)), SETTINGS) == teams


def test_unicode_case_folding_does_not_match_an_address():
    assert not Person("k", "\N{KELVIN SIGN}im@example.com").is_among(["kim@example.com"])


@pytest.mark.parametrize("verified", [False, "false", None])
def test_an_unverified_email_gives_no_role(verified):
    person = from_claims(OIDC, CLAIMS | {"email_verified": verified, "groups": "sales"}, now=1000)
    assert person == Person("subject 42", None, frozenset({"sales"}))


def test_a_session_expires():
    assert from_claims(OIDC, CLAIMS, now=1000 + 12 * 3600).email == "cara@example.com"
    assert from_claims(OIDC, CLAIMS, now=1001 + 12 * 3600) is None
    assert from_claims(OIDC, CLAIMS | {"is_logged_in": False}, now=1000) is None


def test_a_proxys_headers_count_once_and_only_with_its_secret():
    def person(proxy, secret, *headers):
        return from_headers(proxy, secret, StreamlitHeaders(headers))

    email, groups = ("x-forwarded-email", "cara@example.com"), ("X-Forwarded-Groups", "a, b")
    secret = ("X-Goodspend-Secret", "right")
    assert person(SETTINGS.access.proxy, "right", email, groups, secret).groups == {"a", "b"}
    assert person(Proxy(), "right", email, groups, secret).groups == set()
    assert person(Proxy(), "right", email, secret).name == "cara@example.com"
    assert person(Proxy(), "right", email, ("X-Goodspend-Secret", "wrong")) is None
    assert person(Proxy(), "right", email) is None
    assert person(Proxy(), "right", ("X-Forwarded-Email", "ada@example.com"), email, secret) is None


@pytest.mark.parametrize(
    ("settings", "arguments", "advice"),
    [
        ("", ["--address", "0.0.0.0"], "--open"),
        (PROXY, ["--address", "0.0.0.0"], "secret_env"),
        (PROXY, [], "Have the proxy send the same value as X-Goodspend-Secret"),
        (PROXY, ["--open"], "Leave --open out"),
        (PROXY + 'secret_env = "NEVER_SET"', [], "NEVER_SET"),
        (ROLES, [], "without sign-in"),
        ('[access]\nadmins = ["finops"]' + PROXY, [], "group:finops"),
        ('[access]\nadmins = ["*@example.com"]' + PROXY, [], "neither an e-mail address nor a group"),
        ("[access", [], "not valid TOML"),
    ],
)
def test_an_unsafe_server_does_not_start(goodspend, home, monkeypatch, settings, arguments, advice):
    monkeypatch.setattr("streamlit.App", lambda *_, **__: pytest.fail("The server started."))
    configure(home, settings)
    assert advice in goodspend("serve", "--no-browser", "--port", free_port(), *arguments, code=1).err


@pytest.mark.parametrize(
    ("access", "is_open"),
    [(Access(), True), (Access(oidc=OIDC), False), (Access(proxy=Proxy(secret_env="SECRET")), False)],
)
def test_sign_in_or_the_flag_allows_another_address(access, is_open):
    assert require_sign_in_beyond_loopback(access, "0.0.0.0", is_open) is None


def test_secrets_must_be_long_and_are_never_shown(monkeypatch):
    monkeypatch.setenv("GOODSPEND_CLIENT_SECRET", "client-secret")
    monkeypatch.setenv("GOODSPEND_COOKIE_SECRET", "short-one")
    with pytest.raises(Refused, match="under 32") as refusal:
        SignIn.of(OIDC)
    monkeypatch.setenv("GOODSPEND_COOKIE_SECRET", "c" * 32)
    assert "short-one" not in str(refusal.value) and "client-secret" not in repr(SignIn.of(OIDC))
