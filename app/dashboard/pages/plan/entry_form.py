"""What the forms for jobs and changes share: each adds an entry, or edits or removes one that it added."""

from collections.abc import Mapping

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import fields
from app.dashboard.kit.entries import typed_batch
from app.dashboard.viewer import Viewer
from models.operations import writer
from models.planning.typed_entries import LOAD_NAMES


def choose(form: fields.Form, noun: str, names: Mapping[int, str]) -> int | None:
    """The load of the entry to edit, or None for a new one. The list ignores the page's filters."""
    with st.container():  # so that the form below keeps its position
        if not names:
            return None
        label, key = f"Edit or remove a {noun}", form.key("entry")
        return st.selectbox(label, list(names), None, names.__getitem__, key=key, placeholder="Choose one", width=480)


def buttons(add_label: str, load_id: int | None) -> tuple[bool, bool]:
    """Whether to save, and whether to remove."""
    with st.container(horizontal=True):
        wants_saving = st.form_submit_button("Save changes" if load_id else add_label)
        return wants_saving, load_id is not None and st.form_submit_button("Remove", icon=":material/delete:")


def save(viewer: Viewer, form: fields.Form, entry: Mapping[str, object], load_id: int | None) -> None:
    """The form is named after its kind of load."""
    batch = typed_batch(form.name, [entry], viewer.snapshot.settings, LOAD_NAMES[form.name])
    if load_id:
        writer.replace_load(viewer.home, load_id, batch)
    else:
        writer.load(viewer.home, [batch])
    form.reset()


def remove(viewer: Viewer, form: fields.Form, load_id: int, name: str, place: str = "page") -> None:
    with kit.saving("Removing…"):
        writer.undo(viewer.home, load_id)
        form.reset()
        kit.flash(f"Removed {name}.", place)
