"""Empty states and error messages."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from app.dashboard import flashes, scheduler
from app.dashboard.kit.caching import cached
from app.dashboard.kit.links import link
from app.dashboard.kit.text import prose
from app.dashboard.viewer import current
from ingest.pull.status import failures
from models.core.errors import Message, Refused
from models.published.snapshot import Snapshot
from models.reports.measured import HOW_TO_SUPPLY, measured_kinds


def is_measured(snapshot: Snapshot, kind: str) -> bool:
    """Whether an input (`outcomes`) or a kind of hold (`prewarm holds`) was ever loaded."""
    return kind in cached(measured_kinds, snapshot)


def not_measured(subject: str, kind: str | None = None, *, how: str = "") -> None:
    """Says that `subject` is not measured, and how to supply the `kind` of input that it needs."""
    advice = how or HOW_TO_SUPPLY[kind or ""]
    st.info(f"**{prose(subject)}: not measured.** {prose(advice)}", icon=":material/sensors_off:")


def nothing(message: str = "Nothing in this period with these filters.") -> None:
    st.caption(prose(message))


def notes(*messages: str | None) -> None:
    """A caption for each that is not empty."""
    for message in filter(None, messages):
        st.caption(prose(message))


@contextmanager
def refusals() -> Iterator[None]:
    """Shows a `Refused` as its message, and lets the rest of the page go on."""
    try:
        yield
    except Refused as refusal:
        st.error(prose(refusal), icon=":material/error:")


@contextmanager
def saving(doing: str = "Saving…") -> Iterator[None]:
    """For a button's action. Unless it is refused, the page then runs again."""
    with refusals(), st.spinner(doing):
        yield
        st.rerun()


def show_flashes(place: str) -> bool:
    """Whether there were any."""
    found = flashes.take(place)
    with st.container():  # so that what follows keeps its position, and an open dialog its state
        for message, is_success in found.items():
            (st.success if is_success else st.warning)(prose(message))
    return bool(found)


@st.fragment(run_every=3)
def _await_first_pull(version: str) -> None:
    viewer = current()
    if viewer.snapshot.manifest.version != version or not viewer.is_admin:
        st.rerun()
    st.info("Waiting for the first bill from OpenCost. This page updates by itself.", icon=":material/hourglass_empty:")
    for name, error in failures(viewer.home, viewer.snapshot.settings).items():
        st.warning(prose(Message(f"The last pull of {name} failed.", error)), icon=":material/sync_problem:")
    link("settings", "Test or change the sources")


def first_steps(is_admin: bool) -> None:
    if not is_admin:
        st.info("No cost has been recorded for your teams yet.", icon=":material/hourglass_empty:")
        return
    if scheduler.is_running and (snapshot := current().snapshot).settings.opencost:
        _await_first_pull(snapshot.manifest.version)
        return
    st.info("No bill has been loaded yet. Start with OpenCost.", icon=":material/flag:")
    with st.grid(3, min_column_width=230):
        with st.card("1. Load the bill"):
            st.markdown("Give OpenCost's address, or upload a saved `/allocation` response.")
            link("settings", "Connect OpenCost")
            link("data", "Upload a file")
        with st.card("2. Tell busy from idle"):
            st.markdown("Give Prometheus's address too, or upload a request log and pre-warm events.")
        with st.card("3. Add outcomes"):
            st.markdown("Upload which tasks passed, to see what a verified one costs.")
