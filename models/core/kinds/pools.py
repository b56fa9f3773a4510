"""What teams pay for a shared pool's tokens, and the GPUs that they reserved."""

from models.core.kinds.base import DATED, ENDS_BEFORE_START, Column, Kind, Rule

TARIFFS = Kind(
    "tariffs",
    (
        *DATED,
        Column("workload", required=True, is_caseless=True),
        Column("input_per_million", "money", True, at_least=0),
        Column("output_per_million", "money", True, at_least=0),
        Column("cached_input_per_million", "money", at_least=0),
        Column("currency"),
    ),
    key=("starts", "workload"),
    rules=(ENDS_BEFORE_START, Rule("contains({workload}, '*')", "workload must name one workload, without `*`")),
    clash="it overlaps another tariff with the same starts and workload; keep one, or give each its own starts",
)

RESERVATIONS = Kind(
    "reservations",
    (
        *DATED,
        Column("team", required=True, is_caseless=True),
        Column("gpus", "number", True, at_least=0),
        Column("cluster", is_caseless=True),
        Column("gpu_model", is_caseless=True),
    ),
    key=("starts", "team", "cluster", "gpu_model"),
    rules=(
        ENDS_BEFORE_START,
        Rule("contains({team}, '*')", "team must name one team, without `*`"),
        Rule("{gpus} > 1000000", "gpus is over a million; give a number of GPUs"),
    ),
    clash="it overlaps another reservation with the same starts, team, cluster and gpu_model; keep one",
)
