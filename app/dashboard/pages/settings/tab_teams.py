"""What finance needs to know of each team, and its budget."""

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.pages.settings import form, known, tab
from app.dashboard.pages.settings.form import Field

_COLUMNS = (
    "team",
    Column("monthly_budget", "Monthly budget", "money"),
    Column("cost_center", "Cost centre"),
    Column("gl_account", "Account"),
    "department",
)


with tab.page("What may each team spend, and where is it booked?") as viewer:
    settings, teams = viewer.snapshot.settings, known.teams(viewer)
    with kit.card("Teams and budgets", "Choose a team to give it a budget, a cost centre or other names."):
        shown = [
            Field("monthly_budget", f"Monthly budget, {settings.currency}", "number"),
            Field("cost_center", "Cost centre"),
            Field("gl_account", "Account", about="The account that the journal debits."),
            Field("department", "Department", "name", choices=sorted({*settings.departments.values()})),
            Field("aliases", "Other names", "list", "Separated by commas. Their money becomes this team's."),
            Field("workloads", "Shared workloads", "list", "Other teams' workloads that its tokens may push for."),
        ]
        form.edit_named(viewer, "team", teams, shown, "Choose or add a team")
        if teams:
            kit.table([{"team": team, **dict(settings.team(team))} for team in teams], _COLUMNS)
