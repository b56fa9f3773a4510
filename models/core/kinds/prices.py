"""What the company pays for a GPU-hour, a token and a unit of another currency."""

from models.core.kinds.base import DATED, ENDS_BEFORE_START, Column, Kind, Rule

_GPU_SELECTORS = ("cluster", "gpu_model", "node_label")
_TOKEN_PRICES = ("input_per_million", "output_per_million", "cached_input_per_million", "cache_write_per_million")
_TOKEN_SELECTORS = ("model", "service_tier", "above_input_tokens")


def _any(names: tuple[str, ...]) -> str:
    return "(" + " or ".join(f"{{{name}}} is not null" for name in names) + ")"


RATES = Kind(
    "rates",
    (
        *DATED,
        Column("currency"),
        Column("gpu_hourly", "money", at_least=0),
        *(Column(name, is_caseless=True) for name in (*_GPU_SELECTORS, "model")),
        *(Column(name, "money", at_least=0) for name in _TOKEN_PRICES),
        Column("service_tier", is_caseless=True),
        Column("above_input_tokens", "integer", at_least=0),
    ),
    key=("starts", *_GPU_SELECTORS, *_TOKEN_SELECTORS),
    one_of=(("gpu_hourly", "model"),),
    rules=(
        ENDS_BEFORE_START,
        Rule(
            f"{_any(('gpu_hourly', *_GPU_SELECTORS))} and {_any((*_TOKEN_SELECTORS, *_TOKEN_PRICES))}",
            "a row prices either GPUs (gpu_hourly, by cluster, gpu_model or node_label) or a model's tokens; "
            "split it in two",
        ),
        Rule(
            f"{{model}} is not null and not {_any(_TOKEN_PRICES[:2])}",
            "a model's rate needs input_per_million or output_per_million",
        ),
        Rule(
            "not regexp_matches({node_label}, '^[^=*]+=.')",
            "node_label must be key=value, such as karpenter.sh/capacity-type=spot",
        ),
    ),
    clash="it overlaps another row with the same starts and selectors; keep one, or give each its own starts",
)

EXCHANGE_RATES = Kind(
    "exchange_rates",
    (
        Column("month", "month", True),
        Column("currency", required=True, is_caseless=True),
        Column("rate", "number", True, above=0),
        Column("home_currency", is_caseless=True),
    ),
    key=("month", "currency"),
    clash="another row gives a different rate for the same month and currency; keep one",
)
