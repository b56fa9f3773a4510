"""What a verified outcome cost, and how far the figure can be trusted."""

from typing import Any, cast

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, charts
from app.dashboard.kit.filter_bar import stop_if_unknown
from app.dashboard.pages.outcomes import outcome_charts, outcome_rows, outcome_service, request_costs
from app.reports.outcomes import outcomes
from app.reports.parameters import Basis
from models.core.names import some_of
from models.reports.outcomes import BASES, misses_first

viewer, filters = kit.page("What did a verified outcome cost?", hide=["service"])
snapshot = viewer.snapshot
if not kit.is_measured(snapshot, "outcomes"):
    kit.not_measured("Cost per verified outcome", "outcomes")
    st.caption("Inspect logs, promptfoo results, Langfuse scores and Zendesk tickets load as they are.")
    if viewer.is_admin:
        kit.link("data", "Upload outcomes")
    request_costs.show(viewer, filters)
    st.stop()

with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    service_box = st.container(width=280)
    basis = cast(Basis, kit.url.switch("Cost basis", "basis", {name: term.label for name, term in BASES.items()}))
    st.caption(BASES[basis].definition)

rows = kit.cached(outcomes, snapshot, filters, basis).rows
if not rows:
    st.info("No outcomes match this period and these filters.", icon=":material/search_off:")
    st.stop()

# The order and the first choice must not move when the basis does.
by_size = sorted(
    kit.cached(outcomes, snapshot, filters, "loaded").rows, key=lambda row: (bool(row["why"]), -(row["cost"] or 0))
)
names = [row["service"] for row in by_size]
stop_if_unknown(snapshot, "service")
with service_box:
    look: dict[str, Any] = {"label_visibility": "collapsed", "icon": ":material/deployed_code:"}
    service = kit.url.choose("Service", "service", names, key_of=snapshot.settings.service_key, **look)
if filters.teams or filters.clusters:
    st.caption("Outcomes have no team or cluster, so those filters choose services, and each is shown whole.")
outcome_service.show(viewer, filters, basis, next(row for row in rows if row["service"] == service))
kit.link("service", f"Everything about {service}", name=service)

with kit.card(
    "All services",
    "Cheapest first, and those that miss their requirement last. Failed work stays in the cost.",
):
    if missed := [row["service"] for row in rows if row["meets_requirement"] is False]:
        st.markdown(f":red-badge[Requirement missed] {kit.escape(some_of(missed))}")
    beside = "Beside the cost, never in it or in the chargeback."
    review = Column("review_cost", "Human review", "money", beside, optional=True)
    kit.table(rows, ["service", *outcome_rows.FIGURE, review], download="outcomes")
    for row in [row for row in rows if row["why"] and row["service"] != service][: outcome_charts.MAX_SERVICES]:
        st.caption(f"**{kit.escape(row['service'])}** has no figure. {kit.prose(row['why'])}")

charted = misses_first(by_size)[: outcome_charts.MAX_SERVICES]
shown = [row["service"] for row in charted]
largest = f" {len(shown)} services are shown: any that miss, then the largest." * (len(shown) < len(names))
with kit.side_by_side():
    with kit.card("Quality against the requirement", f"The band is the pass rate's 95% interval.{largest}"):
        if graded := [row for row in charted if row["pass_rate"] is not None]:
            charts.draw(outcome_charts.quality(graded))
        else:
            kit.nothing("No task has been graded yet.")
    definition = f"By task id where requests have one, else by the share of tasks.{largest}"
    with kit.card("Spend on failed and late work", definition):
        spend = {row["service"]: row for row in kit.cached(outcomes, snapshot, filters, basis, "result").rows}
        if spend:
            charts.draw(outcome_charts.spend([spend[name] for name in shown if name in spend]))
            kit.download_csv(list(spend.values()), "spend-by-result")
        else:
            kit.nothing("No service has both tasks and a cost on this basis.")

outcome_rows.show(viewer, filters, basis)
