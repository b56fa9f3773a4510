"""Where the data comes from. An empty home starts here, with two addresses."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from app.dashboard import kit, scheduler
from app.dashboard.kit import Column, fields
from app.dashboard.pages.data import loose_ends
from app.dashboard.pages.settings import form, pulling, review, tab
from app.dashboard.pages.settings.form import Field, Values
from app.dashboard.pages.settings.source_fields import NAMED, OPENCOST_URL, PROMETHEUS_URL, TOP_LEVEL
from app.dashboard.viewer import Viewer
from ingest.pull.status import source_names
from ingest.remote.source import named
from models.core.errors import Refused
from models.core.names import counted
from models.core.settings import Settings, secret_store
from models.core.settings.saving import Edit
from models.core.settings.sources import SAVED

_FIRST, _SOURCE = fields.Form("first sources"), fields.Form("source")
_TYPES = TOP_LEVEL | NAMED
_RENAMED = (
    "Stored hours keep the cluster's old name, and pulls continue from there under the new one. Earlier days that "
    "you pull again would be billed twice, so first undo their loads on the Data page."
)
_TWO_ADDRESSES = [
    Field(
        "opencost",
        "OpenCost's address",
        about="The bill. For Kubecost, end it in /model.",
        example=OPENCOST_URL,
        is_needed=True,
    ),
    Field(
        "prometheus",
        "Prometheus's address, if you have it",
        about="It shows when GPUs were busy.",
        example=PROMETHEUS_URL,
    ),
]


def _sources(settings: Settings) -> dict[str, tuple[str, int | None]]:
    """By name, the type, and the place among the tables of that type."""
    found: dict[str, tuple[str, int | None]] = {
        name: (kind, place) for kind in TOP_LEVEL for place, name in enumerate(named(kind, getattr(settings, kind)))
    }
    return found | {name: (source.type, None) for name, source in settings.sources.items()}


def _title(kind: str) -> str:
    return _TYPES[kind].title if kind in _TYPES else kind


def _first_sources(viewer: Viewer) -> None:
    pull = viewer.snapshot.settings.pull
    takes_all = scheduler.is_running and "first_days" not in pull.model_fields_set
    period = "their history, newest first" if takes_all else f"the last {counted(pull.first_days, 'day')}"
    with kit.card("Connect your cluster", f"Goodspend tests both addresses, then pulls {period}."):
        key = _FIRST.key()
        changes = form.draw(_TWO_ADDRESSES, {}, key)
        if form.buttons(key, label="Connect"):
            with form.refusals([Field("url", "Address")]):
                edits = [Edit((kind,), None, {"url": url}) for kind, url in changes().items()]
                change = _tested(viewer, _FIRST, "First sources", edits)
                change.follow_up, change.button = pulling.pull, "Save and pull"
                review.start(change)
        kit.link("data", "Or upload a saved OpenCost response")


def _edit(viewer: Viewer, name: str, kind: str, place: int | None) -> None:
    key, shown, is_new = _SOURCE.key(name, kind), _TYPES[kind].fields, not name
    if kind in TOP_LEVEL:
        whole = form.initial_value(viewer, (kind,), f"{key} {shown[0].key}")
        tables = whole if isinstance(whole, list) else [whole] if whole else []
        place = len(tables) if place is None else place
        seen = tables[place] if place < len(tables) else {}
    else:
        name = name or st.text_input("Name", key=f"{key} name", placeholder=kind, width=320).strip() or kind
        whole = None if is_new else form.initial_value(viewer, ("sources", name), f"{key} {shown[0].key}")
        seen = whole or {"type": kind}
    changes = form.draw(shown, seen, key)
    if not (pressed := form.buttons(key, can_remove=not is_new)):
        return
    with form.refusals(shown):
        table = _updated(seen, changes()) if pressed == "review" else None
        if is_new and kind in NAMED and name in viewer.snapshot.settings.sources:
            raise Refused(f"There is a source named {name} already. Choose another name.")
        if place is None:
            edit = Edit(("sources", name), whole, table)
        else:
            edit = Edit((kind,), whole, _with_table(tables, place, table, is_list=isinstance(whole, list)))
        change = _tested(viewer, _SOURCE, f"Source {name or kind}{' removed' * (table is None)}", [edit], name)
        if kind == "opencost" and table and seen and table.get("cluster") != seen.get("cluster"):
            change.caution = _RENAMED
        review.start(change)


def _updated(seen: Values, changes: Values) -> Values:
    """A new address clears the saved secrets."""
    kept = {key: value for key, value in seen.items() if not ("url" in changes and SAVED.fullmatch(str(value)))}
    return {key: value for key, value in (kept | changes).items() if value is not None}


def _with_table(tables: list[Values], place: int, table: Values | None, is_list: bool) -> Any:
    now = [*tables[:place], *filter(None, [table]), *tables[place + 1 :]]
    return now[0] if len(now) == 1 and not is_list else now or None


def _tested(viewer: Viewer, origin: fields.Form, title: str, edits: Sequence[Edit], name: str = "") -> review.Change:
    """With a test of the named source, and of those that the edits add."""
    change = review.propose(viewer, origin, title, edits)
    proposal = change.proposal
    added = {*source_names(proposal.settings)} - {*source_names(viewer.snapshot.settings)}
    settings = secret_store.attach(proposal.settings, proposal.secrets)
    return replace(change, check=pulling.connection_test(viewer.home, settings, {name, *added}))


with tab.page("Where does the data come from?") as viewer:
    settings = viewer.snapshot.settings
    loose_ends.show(viewer)
    if viewer.is_demo:
        st.info("This is the demo, which never pulls. To connect your cluster, use a home of your own.")
    if sources := _sources(settings):
        pulling.show(viewer)
    else:
        _first_sources(viewer)
    with kit.card("Sources", "Each is tested before it is saved. Passwords and tokens are never shown again."):
        if sources:
            rows = [{"name": name, "type": _title(kind)} for name, (kind, _) in sources.items()]
            kit.short_table(rows, [Column("name", "Source"), Column("type", "Type")])
        choices = {f"Change {name}": (name, *found) for name, found in sources.items() if found[0] in _TYPES}
        choices |= {f"Add: {one.title}": ("", kind, None) for kind, one in _TYPES.items()}
        chosen = st.selectbox("Source", choices, None, key=_SOURCE.key(), placeholder="Add or change", width=320)
        if chosen in choices:
            _edit(viewer, *choices[chosen])
