import json

from tests.support.build import at, call, costs, load


def test_a_newer_price_list_needs_a_date(goodspend, tmp_path):
    for name, price in (("old", 2e-06), ("new", 1e-06)):
        prices = {"large": {"litellm_provider": "openai", "input_cost_per_token": price}}
        (tmp_path / f"{name}.json").write_text(json.dumps(prices))
    goodspend("load", "rates", tmp_path / "old.json")
    load(goodspend.home, requests=[call(at(days=n), "large", input_tokens=10**6, output_tokens=0) for n in (0, 2)])
    assert "price of large for all past calls" in goodspend("load", "rates", tmp_path / "new.json", code=1).err
    goodspend("load", "rates", tmp_path / "new.json", "--from", "2026-11-03")
    assert costs(goodspend.home, "workload") == {"large": 2 + 1}
