import re
import tomllib

from models.core.settings import Settings
from tests.support.build import configure
from tests.support.opencost_server import Answer, container


def test_the_starter_changes_nothing_until_its_lines_are_switched_on(home, goodspend):
    goodspend("init")
    assert home.settings().model_dump() == Settings().model_dump()
    switched_on = Settings(**tomllib.loads(re.sub(r"(?m)^# ", "", home.settings_file.read_text())))
    assert switched_on.policy == Settings().policy
    assert set(switched_on.sources) == {"gateway", "evals", "inbox"}


def test_a_file_is_never_overwritten(home, goodspend, server):
    configure(home, 'currency = "EUR"')
    assert "left as it is" in goodspend("init").err
    goodspend("init", "--opencost", server.url, code=1)
    assert home.settings_file.read_text() == 'currency = "EUR"'


def test_init_says_what_it_found_and_what_is_missing(home, goodspend, server):
    server.rows = lambda hour: [container(hour), container(hour, "stray-0", properties={"labels": None})]
    checks = goodspend.json("init", "--opencost", server.url)
    found, missing = (" ".join(c["message"] for c in checks if c["status"] == s) for s in ("found", "missing"))
    assert "2 containers in prod, costing 6.00 USD" in found
    assert "1 node, 1 with GPUs. GPU models: NVIDIA-H100" in found
    assert all(words in missing for words in ("No idle row", "No GPU activity", "No team on 1 container"))

    server.fault = lambda asked: Answer(401)
    assert [check["status"] for check in goodspend.json("init", code=1)] == ["failed"]
    assert not home.warehouse_file.exists()
