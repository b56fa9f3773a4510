"""Who owns a pod, beginning with the money that has no owner."""

from app.dashboard import kit
from app.dashboard.pages.settings import form, known, mappings, tab
from app.dashboard.pages.settings.form import Field
from models.core.names import some_of
from models.core.settings.accounting import Owners
from models.reports.loose_ends import loose_ends, unowned


def _rules(teams: list[str]) -> list[Field]:
    defaults, in_order = Owners(), "Separated by commas. The first one that a pod has wins."
    return [
        Field("team_labels", "Labels that name the team", "list", in_order, default=defaults.team_labels),
        Field("service_labels", "Labels that name the service", "list", in_order, default=defaults.service_labels),
        Field("report_labels", "Other labels to report by", "list", example="project, env"),
        Field("fallback", "Fallback owner", "choice", choices=("namespace", "unassigned"), default=defaults.fallback),
        Field("platform_team", "Platform team", "name", choices=teams, default=defaults.platform_team),
        Field("overhead_namespaces", "Namespaces that are overhead", "list", default=defaults.overhead_namespaces),
    ]


with tab.page("Which team owns each pod?") as viewer:
    snapshot, teams = viewer.snapshot, known.teams(viewer)
    table = mappings.Table(("owners", "namespaces"), "Owner of", "Namespace", "Team", teams)
    if rows := kit.cached(unowned, snapshot):
        cost = kit.cached(loose_ends, snapshot).unowned_cost
        title = f"{kit.money(cost) if cost else 'Some cost'} has no owner"
        with kit.card(title, "Pods in these namespaces have no team label. Say which team owns them."):
            unmapped = [
                mappings.Unmapped(
                    row["namespace"], kit.money(row["cost"]), row["suggestion"], some_of(row["workloads"])
                )
                for row in rows
            ]
            mappings.suggest(viewer, table, unmapped)
    with kit.card("Owners of namespaces", "They own the pods that have no team label."):
        mappings.edit(viewer, table, snapshot.settings.owners.namespaces)
    with kit.card("Labels", "A pod's owner is its first team label, else its namespace's owner, else the fallback."):
        form.edit_table(viewer, "Rules for owners", ("owners",), _rules(teams))
