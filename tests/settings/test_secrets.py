"""Forms take secrets themselves, and reach neither the environment nor files outside the home."""

import stat
import zipfile

import pytest
from pydantic import SecretStr

from models.core.errors import Refused
from models.core.home import Home
from models.core.settings.saving import Edit, value_at
from models.operations import editing
from models.operations.access_changes import access_changes
from models.operations.current import open_snapshot
from models.reports.setting_changes import setting_changes
from tests.alerts.receivers import Webhook, listening
from tests.support.build import configure, load, pod
from tests.support.cli import Goodspend
from tests.support.json_server import json_server

SECRET = "Hush7Token"
FILE = """
[opencost]
url = "http://127.0.0.1:1"
token_env = "OPENCOST_TOKEN"
[prometheus]
url = "http://127.0.0.1:1"
headers = { X-Key = "in the file" }
[sources.drop]
type = "folder"
path = "/srv/drop"
"""


def propose(home, keys, value):
    keys = tuple(keys.split("."))
    return editing.propose(home, "Edit", [Edit(keys, value_at(editing.written(home), keys), value)])


def query(url, **more):
    return {"kind": "outcomes", "query": "select 1", "url": url} | more


def recording(logins):
    def answer(_path, _query, headers):
        logins.append(headers["Authorization"] or headers["x-api-key"])
        return 401, {"message": f"{logins[-1]} is wrong"}  # some servers quote the secret back

    return json_server(answer)


@pytest.mark.parametrize(
    ("keys", "value", "cause"),
    [
        ("opencost.token_env", "HOME", "would send HOME"),
        ("opencost.headers_env", {"X-Key": "HOME"}, "would send HOME"),
        ("opencost.url", "http://127.0.0.1:2", "would send OPENCOST_TOKEN"),
        ("prometheus.url", "http://127.0.0.1:2", "would send the header X-Key"),
        ("sources.x", {"type": "openai", "token_env": "OPENCOST_TOKEN"}, "would send OPENCOST_TOKEN"),
        ("sources.x", {"type": "litellm", "url_env": "HOME"}, "would send HOME"),
        ("notify.x", {"url_env": "HOME"}, "would send HOME"),
        ("notify.x", {"url_env": "saved:0123456789abcdef"}, "Enter it again"),
        ("opencost.ca_bundle", "/srv/ca.pem", "outside the home"),
        *(("sources.drop.path", path, "outside the home") for path in ("/srv", "../other", "~", "link/below")),
        *(("sources.drop.path", path, "own files") for path in (".", "published", "inbox/..")),
        ("sources.x", query("sqlite:////srv/evals.db"), "outside the home"),
        ("sources.x", query("sqlite:///api.sqlite"), "own files"),
        ("sources.x", query("sqlite:///file:/srv/evals.db?uri=true"), "option uri"),
        ("sources.x", query("duckdb:///:memory:"), "not of SQLite"),
        ("sources.x", query("postgresql:///evals"), "not of SQLite"),
        ("sources.x", query("postgresql://ana@127.0.0.1/evals?sslcert=/srv/a"), "option sslcert"),
        ("sources.x", query("postgresql://ana@127.0.0.1/evals"), "password"),
        ("notify.x", {"url_env": SecretStr("slack://a/b/c/#chat?to=x&%54emplate=/srv/a")}, "could read a file"),
        ("notify.x", {"url_env": SecretStr("fcm://project/device")}, "must begin with"),
    ],
)
def test_an_edit_reaches_no_variable_and_no_file_outside_the_home(home, tmp_path, keys, value, cause):
    configure(home, FILE)
    (home.path / "link").symlink_to(tmp_path)
    with pytest.raises(Refused, match=cause):
        propose(home, keys, value)


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        ("opencost.cluster", "eu"),
        ("opencost", {"url": "http://127.0.0.1:2", "token_env": SecretStr(SECRET)}),
        ("sources.drop.kind", "outcomes"),
        ("sources.drop.path", "inbox/outcomes"),
        ("sources.x", query("sqlite:///evals.db")),
        ("sources.x", query("postgresql://ana@127.0.0.1/evals?sslmode=require", password_env=SecretStr(SECRET))),
        ("notify.x", {"url_env": SecretStr(f"mailtos://ana:{SECRET}@127.0.0.1?to=a@example.com&from=b@example.com")}),
    ],
)
def test_ordinary_edits_are_allowed(home, keys, value):
    configure(home, FILE)
    proposal = propose(home, keys, value)
    assert proposal.text != FILE and SECRET not in repr(proposal)


@pytest.mark.parametrize("kind", ["litellm", "openai", "anthropic"])
def test_a_saved_secret_goes_only_to_the_address_that_it_was_saved_for(home, goodspend, kind):
    with recording(first := []) as url, recording(second := []) as other:
        editing.save(home, propose(home, "sources.x", {"type": kind, "url": url, "token_env": SecretStr(SECRET)}))
        assert SECRET not in goodspend("pull", code=1).err and first[0].endswith(SECRET)
        with pytest.raises(Refused, match="Enter it again"):
            propose(home, "sources.x.url", other)
        configure(home, home.settings_file.read_text().replace(url, other))
        assert "another address" in goodspend("pull", code=1).err and not second


def test_a_secret_is_in_one_private_file_until_it_is_removed(home, goodspend, tmp_path):
    editing.save(home, propose(home, "notify.chat", {"url_env": SecretStr(f"json://127.0.0.1:1/{SECRET}")}))
    assert stat.S_IMODE(home.secrets_file.stat().st_mode) == 0o600
    goodspend("backup", tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        assert not [name for name in backup.namelist() if SECRET.encode() in backup.read(name)]
    holders = [file for file in home.path.rglob("*") if file.is_file() and SECRET.encode() in file.read_bytes()]
    assert holders == [home.secrets_file] and SECRET not in str(setting_changes(open_snapshot(home)))

    elsewhere = Goodspend(Home(tmp_path / "elsewhere"))
    elsewhere("restore", tmp_path / "backup.zip")
    assert "Enter it again" in elsewhere("notify", "--test", code=1).err

    editing.save(home, propose(home, "notify.chat", None))
    assert SECRET not in home.secrets_file.read_text()


def test_a_running_server_uses_a_typed_secret_at_once_and_never_sends_it_back(visit):
    admin, frames = visit(), []
    configure(admin.home, "")
    admin.page.on("websocket", lambda socket: socket.on("framereceived", lambda sent: frames.append(sent)))
    with recording(first := []) as url, recording(second := []) as other, listening(hook := Webhook()) as address:
        admin.open("settings").choose("Source", "Add: OpenCost or Kubecost").type("Address", url).type("Token", SECRET)
        assert "a new secret" in admin.review() and set(first) == {f"Bearer {SECRET}"}
        first.clear()
        assert "answered 401" in admin.save().press("Test connections").words and set(first) == {f"Bearer {SECRET}"}

        assert admin.choose("Source", "Change opencost").box("Token").input_value() == ""
        assert "a saved secret not set" in admin.type("Address", other).review()
        assert SECRET not in admin.save().home.secrets_file.read_text() and set(second) == {None}

        admin.go_to("Channels").type("Channel", "finops").type("Address", f"json://{address}/{SECRET}").review()
        admin.save().choose("Channel", "finops")
        assert "was sent" in admin.press("Send a test message").words and len(hook.received) == 1
    assert SECRET not in admin.go_to("History").words and frames and SECRET not in str(frames)


def test_the_review_of_an_alias_says_who_will_see_whose_bill(visit):
    admin = visit()
    load(admin.home, allocations=[pod(), pod("web-0", labels='{"team": "web"}')])
    said = admin.open("team_settings?team=ml").type("Other names", "web").review()
    assert "The members and tokens of ml will also see the bill of web." in said


def test_changes_of_access_name_the_people(home):
    roles = '[access.proxy]\n[access.teams]\nml = ["mo@example.com"]\nweb = ["group:web"]\n'
    configure(home, f'{roles}[services.chat]\nteam = "web"\n')
    before, after = home.settings(), propose(home, "teams.ml.aliases", ["Web"]).settings
    assert access_changes(before, after) == [
        "The members and tokens of ml (mo@example.com) will also see the bill of web and the outcomes of chat.",
        "The members and tokens of web (group:web) will also see the bill of ml.",
    ]
    assert access_changes(after, before)[1].endswith("(group:web) will no longer see the bill of ml.")
    assert access_changes(before, propose(home, "teams.ml.cost_center", "7").settings) == []
