"""How a service is graded: the question of what its graded tasks stand for, and the check of its judge."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import fields
from app.dashboard.viewer import Viewer
from app.reports.outcomes import review_sample
from models.core.filters import Filters
from models.operations.editing import save_service
from models.reports.outcomes import Outcome
from models.reports.outcomes.judge import MIN_REVIEWED
from models.reports.outcomes.tasks import REVIEW_SIZE, has_named_tasks

_ANSWERS = {"all": "All of its tasks", "sample": "A random sample", "successes": "Only the successes"}


def ask(row: Outcome, key: str) -> Mapping[str, Any]:
    """The service's settings that follow from the answer, or none while there is none."""
    complete, sample = (
        f"{kit.unit_cost(each)} per verified outcome" if each else ""
        for each in (row["cost_per_verified_if_complete"], row["cost_per_verified_if_sample"])
    )
    answer = st.radio(
        f"**What are the graded tasks of {kit.escape(row['service'])}?**",
        list(_ANSWERS),
        None,
        _ANSWERS.__getitem__,
        key=key,
        captions=[*map(kit.escape, (complete, sample or "You give its size", complete))],
        horizontal=True,
    )
    if answer != "sample":
        return {"sampled": False} if answer else {}
    if sample:
        return {"sampled": True}
    with st.container(width=260):
        rate = fields.number("Share of tasks in the sample, %", f"{key} rate", None, placeholder="Such as 5").share()
    return {"sampled": True, "sample_rate": float(rate)} if rate else {}


def question(viewer: Viewer, row: Outcome) -> None:
    with kit.card("One answer gives it a figure", "It is saved with the service's settings."), kit.refusals():
        if not viewer.is_admin:
            st.markdown("Ask an admin to say whether its graded tasks are a random sample.")
            return
        answer = ask(row, f"grading {row['service']}")
        if st.button("Save the answer", type="primary", disabled=not answer):
            with kit.saving():
                save_service(viewer.home, row["service"], answer)


def judge(viewer: Viewer, filters: Filters, row: Outcome) -> None:
    with kit.card("The judge against review", "A reviewed random sample shows the judge's bias, and corrects it."):
        corrected = row["cost_per_verified"] if row["judge_corrected"] else None
        kit.headline(
            kit.Figure(
                "Agreement",
                row["judge_agreement"],
                f"On the {row['reviewed']:,} tasks that both graded.",
                "percent",
                missing="No reviews",
            ),
            kit.Figure("By the judge alone", row["cost_per_verified_by_judge"], "Per verified outcome.", "unit_cost"),
            kit.Figure(
                "Corrected",
                corrected,
                "Per verified outcome."
                if corrected
                else f"It takes {MIN_REVIEWED} reviews of a declared random sample.",
                "unit_cost",
                missing="Not yet",
            ),
            kit.Figure("More reviews", row["reviews_to_halve"], "They would halve the interval.", "count", missing="–"),
        )
        if row["needs_review_answer"] and viewer.is_admin:
            _offer_correction(viewer, row)
        _download_sample(viewer, filters, row["reviews_to_halve"] or REVIEW_SIZE)


def offer_review(viewer: Viewer, filters: Filters) -> None:
    if has_named_tasks(viewer.snapshot, filters):
        with st.expander("Does an LLM judge grade it? Check the judge against people"):
            _download_sample(viewer, filters, REVIEW_SIZE)


def _download_sample(viewer: Viewer, filters: Filters, size: int) -> None:
    label = f"Download {size:,} random tasks to review"
    kit.download_csv(lambda: review_sample(viewer.snapshot, filters, size).rows, "tasks-to-review", label)
    st.caption("Write pass or fail in its `verdict` column, and upload it on the Data page.")


def _offer_correction(viewer: Viewer, row: Outcome) -> None:
    each = kit.unit_cost(row["cost_per_verified_if_sample"])
    st.markdown(kit.escape(f"If the reviewed tasks were picked at random, a verified outcome costs {each}."))
    if st.button("They were picked at random", type="primary"):
        with kit.saving():
            save_service(viewer.home, row["service"], {"sampled": True})
