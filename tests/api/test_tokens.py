from tests.api.calling import PASSED
from tests.support.build import configure

LEDGER, OUTCOMES = "/api/v1/reports/ledger?by=team", "/api/v1/loads/outcomes"


def made(goodspend, *arguments):
    [secret] = goodspend("token", "create", *arguments).out.split()
    return {"Authorization": f"Bearer {secret}"}


def test_a_token_is_shown_once_and_ends_when_revoked(client, shop, goodspend):
    headers = made(goodspend, "bi", "--team", "care")
    assert [row["team"] for row in client.get(LEDGER, headers=headers).json()] == ["care"]
    secret = headers["Authorization"].split()[1]
    assert client.get(LEDGER, headers={"Authorization": secret}).status_code == 401  # not everyone's figures
    assert not any(secret.encode() in file.read_bytes() for file in shop.path.glob("*") if file.is_file())
    [row] = goodspend.json("token", "list")
    assert (row["name"], row["teams"], row["can_write"]) == ("bi", ["care"], False) and secret not in str(row)
    assert "already a token bi" in goodspend("token", "create", "bi", "--admin", code=1).err
    goodspend("token", "revoke", "bi")
    assert client.get(LEDGER, headers=headers).status_code == 401
    assert "no token bi" in goodspend("token", "revoke", "bi", code=1).err
    assert goodspend.json("token", "list") == []


def test_writing_always_needs_a_token_that_may(client, goodspend):
    statuses = {"--admin": 202, "--admin --write": 202, "--admin --read-only": 403, "--team care": 403}
    for number, (flags, status) in enumerate((statuses | {"--team care --write": 202}).items()):
        headers = made(goodspend, f"t{number}", *flags.split())
        assert client.post(OUTCOMES, json=PASSED, headers=headers).status_code == status, flags
    assert client.post(OUTCOMES, json=PASSED).status_code == 401
    for flags in ((), ("--admin", "--team", "care")):
        goodspend("token", "create", "unclear", *flags, code=2)
    assert "Check its spelling" in goodspend("token", "create", "typo", "--team", "caer").err


def test_reading_needs_none_only_where_the_dashboard_needs_no_sign_in(client, shop):
    assert len(client.get(LEDGER).json()) == 2
    assert client.get(LEDGER, headers={"Host": "other.example"}).status_code == 401
    paths = (LEDGER, "/metrics", "/api/v1/pushes")
    configure(shop, "[access.proxy]\n")
    assert [client.get(path).status_code for path in paths] == [401] * 3
    configure(shop, "private_word = 1\n")
    assert [(answer.status_code, "private" in answer.text) for answer in map(client.get, paths)] == [(503, False)] * 3
