import json
from datetime import date
from decimal import Decimal

import pytest

from ingest.files.options import ReadOptions
from ingest.files.reading import rows_of
from ingest.intake import read_file
from models.core.settings import Settings

LARGE = {"litellm_provider": "openai", "input_cost_per_token": 1.25e-06, "output_cost_per_token": 1e-05}
PRICES = {
    "sample_spec": {"litellm_provider": "one of many", "input_cost_per_token": 1.0},
    "large": LARGE | {"cache_read_input_token_cost": 1.25e-07},
    "Large": LARGE,
    "azure/large": {"alias_of": "large", "output_cost_per_token": 1.1e-05},
    "embedder": {"litellm_provider": "openai", "input_cost_per_token": 2e-08, "output_cost_per_token": 0.0},
    "painter": {"litellm_provider": "openai", "output_cost_per_image": 0.04},
    "ollama/small": {"litellm_provider": "ollama", "input_cost_per_token": 0.0, "output_cost_per_token": 0.0},
    "bedrock/*/large": LARGE,
    "loop": {"alias_of": "loop"},
}


@pytest.fixture
def read(tmp_path):
    (file := tmp_path / "prices.json").write_text(json.dumps(PRICES, indent=1))
    return lambda **options: rows_of(read_file(file, "rates", Settings(currency="EUR"), ReadOptions(**options)))


def test_prices_for_a_token_become_dollars_for_a_million(read):
    columns = ("currency", "input_per_million", "output_per_million", "cached_input_per_million")
    assert {row["model"]: tuple(row[column] for column in columns) for row in read()} == {
        "large": ("USD", 1.25, 10, 0.125),
        "azure/large": ("USD", 1.25, 11, 0.125),
        "embedder": ("USD", Decimal("0.02"), 0, None),
    }


@pytest.mark.parametrize(
    ("options", "starts"),
    [
        ({"first_day": date(2026, 11, 1)}, "2026-11-01"),
        ({"set": {"starts": "2026-10-01"}}, "2026-10-01"),
        ({}, "2020-01-01"),
    ],
)
def test_the_user_dates_the_prices_or_is_told_that_they_have_no_date(read, tmp_path, options, starts):
    assert {str(row["starts"])[:10] for row in read(**options)} == {starts}
    batch = read_file(tmp_path / "prices.json", "rates", Settings(), ReadOptions(**options))
    assert ("has no dates" in " ".join(batch.warnings)) == (not options)


def test_long_prompts_batches_and_cache_writes_have_rates_of_their_own(tmp_path):
    prices = {"cache_creation_input_token_cost": 2e-06, "input_cost_per_token_above_200k_tokens": 2.5e-06}
    prices |= {"input_cost_per_token_batches": 6e-07, "output_cost_per_token_batches": 5e-06}
    steps = [
        {"input_cost_per_token": n / 1e6, "output_cost_per_token": 0, "range": [n * 1000 - 1000, 9e9]} for n in (1, 2)
    ]
    (file := tmp_path / "prices.json").write_text(json.dumps({"a": LARGE | prices, "b": {"tiered_pricing": steps}}))
    columns = ("model", "service_tier", "above_input_tokens", "input_per_million", "output_per_million")
    rows = rows_of(read_file(file, "rates", Settings()))
    assert {tuple(row[column] for column in (*columns, "cache_write_per_million")) for row in rows} == {
        ("a", None, None, 1.25, 10, 2),
        ("a", None, 200_000, 2.5, 10, 2),
        ("a", "batch", None, Decimal("0.6"), 5, 2),
        ("b", None, None, 1, 0, None),
        ("b", None, 1000, 2, 0, None),
    }
