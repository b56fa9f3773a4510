"""A statement's workbook for more and more teams. The time should grow in step with them."""

import sys
import time
from decimal import Decimal

from app.exports.formats import export
from benchmarks.measuring import say
from models.core.settings import Settings
from models.core.states import STATES
from models.statements.statement import Line, Statement
from models.statements.terms import terms_of


def statement_of(teams: int) -> Statement:
    lines = [
        Line(team, team, None, None, STATES[state].family, "prod", "chat", "prod/ml/llm", state, None, None, *money)
        for team in (f"team-{number}" for number in range(teams))
        for state in ("serving", "standby", "idle")
        for money in [(Decimal(2), Decimal("7.20"))]
    ]
    return Statement("2025-01", terms_of(Settings()), lines)


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or (1250, 5000)):
        statement, started = statement_of(count), time.process_time()
        export(statement, "xlsx")
        say(f"{count:,} teams", f"{time.process_time() - started:.1f} s of CPU")
