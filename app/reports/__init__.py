"""Each report, declared once. Its command, its route, its MCP tool and its page all call that function.

Reports import `models` inside their bodies, so that a command starts without the code of all the others.
"""

from app.reports import costs, outcomes, pools, savings, sizing, statements, steps
from app.reports.declaration import REPORTS

__all__ = ["REPORTS", "costs", "outcomes", "pools", "savings", "sizing", "statements", "steps"]
