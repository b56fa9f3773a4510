"""Which workloads serve the models that a gateway names, beginning with the requests that found none."""

from app.dashboard import kit
from app.dashboard.pages.settings import mappings, tab
from models.reports.loose_ends import EXTERNAL, gpu_workloads, loose_ends, unmatched_models

with tab.page("Which workload serves each model?") as viewer:
    snapshot = viewer.snapshot
    targets = [EXTERNAL, *kit.cached(gpu_workloads, snapshot)]
    table = mappings.Table(("models",), "Workload of", "Model", "Served by", targets, takes_lists=True)
    if rows := kit.cached(unmatched_models, snapshot):
        title = f"{kit.count(kit.cached(loose_ends, snapshot).unmatched_requests)} requests match no workload"
        with kit.card(title, "They carry no cost. Say which workload serves each model; external is a hosted API."):
            unmapped = [
                mappings.Unmapped(row["model"], f"{kit.count(row['requests'])} requests", row["suggestion"])
                for row in rows
            ]
            mappings.suggest(viewer, table, unmapped)
    about = "In a model's or a workload's name, * matches anything. Separate several workloads with commas."
    with kit.card("Models", about):
        mappings.edit(viewer, table, snapshot.settings.models)
