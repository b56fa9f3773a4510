"""The review before any form is saved: what would change, and whose money would move."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import streamlit as st

from app.dashboard import flashes, kit
from app.dashboard.kit import Column
from app.dashboard.kit.entries import typed_batch
from app.dashboard.kit.fields import Form
from app.dashboard.pages.settings import consequences
from app.dashboard.viewer import Viewer, current
from models.core.home import Home
from models.core.settings.saving import Edit, EditConflict, Keys, is_writable
from models.core.settings.secrets import redact_secrets
from models.core.settings.sources import SAVED
from models.operations import editing, previews, writer
from models.operations.access_changes import access_changes
from models.operations.editing import Preview, Proposal
from models.operations.previews import Consequences
from models.warehouse.batch import Batch, Receipt

_PENDING = "settings pending"
CHANGES = ("setting", Column("before", "From"), Column("after", "To"))


@dataclass
class Change:
    form: Form
    proposal: Proposal
    check: Callable[[], None] | None = None
    """Draws an extra check, such as a connection test."""
    follow_up: Callable[[Home], None] | None = None
    button: str = "Save"
    caution: str = ""
    """A warning that the preview cannot give."""
    preview: Preview | None = None


@dataclass
class Entry:
    """A dated record, such as a rate, which is saved as a load."""

    form: Form
    title: str
    batch: Batch
    caution: str = ""
    dry_run: tuple[Receipt, Consequences] | None = None


def start(pending: Change | Entry) -> None:
    st.session_state[_PENDING] = pending


def propose(viewer: Viewer, form: Form, title: str, edits: Sequence[Edit]) -> Change:
    try:
        return Change(form, editing.propose(viewer.home, title, edits))
    except EditConflict as refusal:
        flashes.warn(refusal)
        _finish(form)


def enter(viewer: Viewer, form: Form, title: str, kind: str, *records: Mapping[str, object], caution: str = "") -> None:
    start(Entry(form, title, typed_batch(kind, records, viewer.snapshot.settings), caution))


def show() -> None:
    """Comes last on the page, after the form that may have started a review."""
    if _PENDING in st.session_state:
        st.dialog("Before you save", width="medium", on_dismiss=_dismiss)(_review)()


def changed_values(edits: Sequence[Edit]) -> list[dict[str, str]]:
    """A row for each value that differs, however deep in a table it lies."""
    rows = []
    for edit in edits:
        old, new = (dict(_leaves(edit.keys, redact_secrets(one, edit.keys[-1]))) for one in edit[1:])
        rows += [
            {
                "setting": " › ".join(keys),
                "before": SAVED.sub("a saved secret", old.get(keys, "not set")),
                "after": SAVED.sub("a new secret", new.get(keys, "not set")),
            }
            for keys in old | new
            if old.get(keys) != new.get(keys)
        ]
    return rows


def _leaves(keys: Keys, value: Any) -> Iterator[tuple[Keys, str]]:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        for place, table in enumerate(value):
            yield from _leaves((*keys, str(place + 1)) if place else keys, table)
    elif isinstance(value, dict):
        for name, own in value.items():
            yield from _leaves((*keys, name), own)
    elif value is not None:
        yield keys, (", ".join(map(str, value)) or "none") if isinstance(value, list) else str(value)


def _review() -> None:
    pending = st.session_state.get(_PENDING)
    with kit.refusals():
        if isinstance(pending, Change):
            try:
                _review_change(current(), pending)
            except EditConflict as refusal:
                _dismiss()
                flashes.warn(refusal)
                st.rerun()
        elif pending:
            _review_entry(current(), pending)


def _review_change(viewer: Viewer, change: Change) -> None:
    home, proposal = viewer.home, change.proposal
    st.markdown(f"**{kit.escape(proposal.title)}**")
    kit.short_table(changed_values(proposal.edits), CHANGES)
    if change.preview is None:
        with st.spinner("Computing the effect on each team…"):
            change.preview = editing.preview(home, proposal)
    consequences.show(change.preview.consequences)
    for sentence in access_changes(home.settings(), proposal.settings):
        st.warning(kit.escape(sentence))
    if change.caution:
        st.warning(kit.prose(change.caution))
    if not is_writable(home.settings_file):
        # Whoever made it read-only also decides which addresses are contacted, so nothing is tested here.
        _show_patches(proposal)
        return
    if change.check:
        change.check()
    if _is_confirmed(change.button):
        with st.spinner("Saving…"):
            editing.save(home, proposal, change.preview)
            kit.flash(f"Saved: {proposal.title}. History can revert it.")
            _dismiss()
            if change.follow_up:
                change.follow_up(home)
        _finish(change.form)


def _review_entry(viewer: Viewer, entry: Entry) -> None:
    st.markdown(f"**{kit.escape(entry.title)}**")
    if entry.dry_run is None:
        with st.spinner("Computing the effect on each team…"):
            [receipt], then = writer.dry_run(viewer.home, [entry.batch], built=True)
            entry.dry_run = receipt, previews.consequences(viewer.snapshot, then)
    if entry.dry_run[0].replaced:
        st.warning("This replaces the entry that has the same start and applies to the same things.")
    if entry.caution:
        st.warning(kit.prose(entry.caution))
    consequences.show(entry.dry_run[1])
    if _is_confirmed("Save"):
        with st.spinner("Saving…"):
            [receipt] = writer.load(viewer.home, [entry.batch])
        for warning in receipt.warnings:
            flashes.warn(warning)
        kit.flash(f"Saved: {entry.title}. It is load {receipt.id}, which the Data page can undo.")
        _finish(entry.form)


def _show_patches(proposal: Proposal) -> None:
    st.info("The settings file is read-only here. Make this change where it is kept, such as in its ConfigMap.")
    if proposal.secrets:
        st.info("What you typed as a secret is not kept. Put it in an environment variable, and name that below.")
    for patch in proposal.patches:
        st.caption(f"{patch.place}:" if patch.lines else f"{patch.place}.")
        if patch.lines:
            st.code(patch.lines.strip("\n"), "toml", wrap_lines=True)


def _is_confirmed(label: str) -> bool:
    with st.container(horizontal=True):
        is_confirmed = st.button(label, type="primary", key="review save")
        if st.button("Cancel", key="review cancel"):
            _dismiss()
            st.rerun()
    return is_confirmed


def _dismiss() -> None:
    st.session_state.pop(_PENDING, None)


def _finish(form: Form) -> NoReturn:
    _dismiss()
    form.reset()
    st.rerun()
