"""The company of the small sample files. `care` runs a chat agent, and shares a model with `growth`."""

from pathlib import Path

SAMPLES = Path(__file__).parents[2] / "sample_data"
OTHER_TEAMS_WORDS = ("growth", "ad-copy", "dev-tools", "code-helper", "code-pool", "CC-G")
"""Words that only other teams' rows hold."""

TEAMS = """
[teams]
care = { aliases = ["Customer Care"], cost_center = "1000", monthly_budget = 10 }
growth = { cost_center = "CC-G", monthly_budget = 1 }
"""
ROLES = """
[access]
admins = ["Ada@example.com", "group:finops"]
[access.teams]
"customer care" = ["cara@example.com", "group:care"]
growth = ["gus@example.com"]
"""
SECRET = "s" * 32
PROXY = """
[access.proxy]
groups_header = "X-Forwarded-Groups"
"""


def leaks(text):
    return [word for word in OTHER_TEAMS_WORDS if word in str(text).replace("\\", "")]
