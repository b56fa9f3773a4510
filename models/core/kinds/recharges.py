"""Who pays from a day on, in place of the team that the ledger found."""

from models.core.kinds.base import DATED, ENDS_BEFORE_START, Column, Kind, Rule

SELECTORS = ("team", "service", "namespace", "workload")

RECHARGES = Kind(
    "recharges",
    (
        *DATED,
        *(Column(name, is_caseless=True) for name in SELECTORS),
        Column("to_team", required=True, is_caseless=True),
        Column("share", "number", at_least=0),
    ),
    key=("starts", *SELECTORS, "to_team"),
    one_of=(SELECTORS,),
    rules=(
        ENDS_BEFORE_START,
        Rule("{share} > 1", "share is more than 1; write 60% as 0.6"),
        Rule("contains({to_team}, '*')", "to_team must name one team, without `*`"),
    ),
    clash="another row has the same starts, selectors and to_team, and differs; keep one",
)
