"""Testing and pulling the sources."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache

import streamlit as st

from app.dashboard import flashes, kit, scheduler
from app.dashboard.kit import Badge, Column
from app.dashboard.viewer import Viewer
from app.delivery.notify import notify
from ingest.pull import feeds, run
from ingest.remote.feed import PullOptions
from models.core.errors import Message, Refused
from models.core.home import Home
from models.core.settings import Settings
from models.operations.access import require_admin
from models.reports.overview import totals
from models.reports.prices.unset import unset_prices
from sample_data.demo import is_demo

_RESULTS = {"found": Badge("Found", "blue"), "missing": Badge("Missing", "orange"), "failed": Badge("Failed", "red")}
_CHECKS = ("source", Column("status", "Result"), Column("message", "What", "message"))


def connection_test(home: Home, settings: Settings, only: Collection[str] | None = None) -> Callable[[], None]:
    """Draws the test, and asks the sources only the first time."""
    require_admin(home)
    tested = [feed for feed in feeds.configured(home, settings) if only is None or feed.name in only]
    checks = cache(lambda: run.probe(tested))

    def draw() -> None:
        with st.spinner("Asking each source what it has…"):
            rows = [check | {"status": _RESULTS[check["status"]]} for check in checks()]
        if rows:
            kit.short_table(rows, _CHECKS)

    return draw


def pull(home: Home, options: PullOptions | None = None) -> None:
    require_admin(home)
    if is_demo(home):
        flashes.warn("The demo never pulls. Start Goodspend on a home of your own.")
        return
    options = replace(options or PullOptions(), latest_only=scheduler.is_running)
    for one in run.pull(home, feeds.chosen(home, None), options):
        for error in one.errors:
            flashes.warn(Message(f"{one.feed.name}:", error))
        if not one.errors:
            kit.flash(f"{one.feed.name}: {one.summary()['added']:,} new rows.")
        for warning in one.warnings:
            flashes.warn(warning)
    for row in notify(home) if home.settings().notify else ():
        if row["error"]:
            flashes.warn(f"{row['channel']}: {row['error']}")
        else:
            kit.flash(f"Sent to {row['channel']}: {row['title']}")


def show(viewer: Viewer) -> None:
    snapshot = viewer.snapshot
    schedule = "also pulls on a schedule" if scheduler.is_running else "does not pull by itself"
    about = f"Without days, each source resumes where it stopped. This server {schedule}."
    with kit.card("Test and pull", about), kit.refusals():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            first = st.date_input("From", None, key="pull from", format="YYYY-MM-DD", width=160)
            last = st.date_input("Until", None, key="pull until", format="YYYY-MM-DD", width=160)
            wants_pull = st.button("Pull now", icon=":material/sync:")
            wants_test = st.button("Test connections", icon=":material/cable:")
        if wants_test:
            connection_test(viewer.home, snapshot.settings)()
        if wants_pull:
            with kit.saving("Pulling. Keep this page open…"):
                if first and last and last < first:
                    raise Refused("Until is before From. Swap them.")
                pull(viewer.home, PullOptions(first, last))
        if spent := kit.cached(totals, snapshot):
            amount = "a bill" if unset_prices(snapshot) else kit.money(spent["spend"])
            kit.link("overview", f"The ledger holds {amount}. See what it bought")
