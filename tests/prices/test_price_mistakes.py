"""A slip in a price is pointed out, and at the latest by the close that would bill it."""

from datetime import date

from tests.support.build import at, call, configure, load, pod


def test_each_price_mistake_is_a_finding_and_a_close_repeats_it(goodspend):
    configure(goodspend.home, '[clusters.tokyo]\ncurrency = "JPY"')
    tokens = {"input_tokens": 1_000_000, "output_tokens": 0, "team": "ml"}
    load(
        goodspend.home,
        exchange_rates=[
            {"month": "2026-10", "currency": "JPY", "rate": 0.0065},
            {"month": "2026-11", "currency": "JPY", "rate": 150.0},
        ],
        rates=[
            {"starts": date(2026, 1, 1), "model": "per-token", "input_per_million": 0.0000025},
            {"starts": date(2026, 1, 1), "model": "fine", "input_per_million": 2.5},
        ],
        allocations=[pod(cost=300, cluster="tokyo"), pod(cost=300, cluster="tokyo", window=at(days=-3))],
        requests=[
            *(call(at(), model, **tokens) for model in ("per-token", "fine", "unlisted")),
            call(at(), "picture", cost=0.04, input_tokens=9, team="ml"),
        ],
    )
    said = goodspend("close", "2026-11", "--force").err
    assert "One JPY is worth 150 USD from 2026-11, and was worth 0.0065 before." in said
    assert "at 45000.0000 USD a GPU-hour" in said
    assert "Calls to per-token cost 2.5e-06 USD a million tokens, which is implausible. Check" in said
    assert "1 calls to unlisted" in said
    assert "Warning" not in goodspend("close", "2026-10", "--force").err
