"""The last step of an upload: what it would change, and the button that loads it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit.filter_bar import filter_bar
from app.dashboard.pages.data.upload_draft import Draft, label_of
from app.dashboard.pages.outcomes import grading
from app.dashboard.viewer import Viewer
from ingest.files.reading import ReadResult, rows_of
from ingest.intake import OPENCOST_KINDS, ReadOptions
from models.core.errors import Message
from models.core.kinds import KINDS
from models.core.settings import name_key
from models.core.settings.saving import is_writable
from models.operations import writer
from models.operations.access import check_upload
from models.operations.editing import save_import, save_service
from models.operations.previews import LoadPreview, preview_load
from models.reports.outcomes.questions import MAX_ASKED, how_much_is_graded

_SAMPLE, _BAD_SHOWN = 5, 8
_EFFECT = [
    kit.Column("service", "Service"),
    kit.Column("verified_before", "Verified now", "count"),
    kit.Column("verified_after", "Verified after", "count"),
    kit.Column("cost_per_verified_before", "Cost per verified now", "unit_cost"),
    kit.Column("cost_per_verified_after", "Cost per verified after", "unit_cost"),
    kit.Column("left_out", "Tasks left out", "count"),
]


def confirm(viewer: Viewer, draft: Draft, options: ReadOptions) -> str | None:
    """The receipt, once the user has loaded the file."""
    reading = draft.reading(options)
    if not reading.rows and reading.bad:
        st.warning("No row can be loaded as it is. Check the choices above against the reasons below.")
        _bad_rows(draft, reading)
        return None
    check_upload(viewer.snapshot, reading.batch)
    st.markdown("**Preview**")
    if draft.kind == "outcomes":  # the period that the other pages show, so that their figure is the one promised
        filter_bar(viewer.snapshot, ("cluster", "team", "service"), viewer.default_days)
    if draft.kind == "outcomes" or reading.batch.is_part:  # tried as a replacement, to see whether it overlaps
        options = replace(options, replace=True)
    trial = _cached_preview(viewer, draft, options)
    adds: bool | None = False
    if (lost := trial.receipt.lost_tasks) or (reading.batch.is_part and trial.receipt.replaced):
        adds = _ask_whether_it_adds(draft, lost)
        options = replace(options, add=bool(adds), replace=not adds)
    reading, trial = draft.reading(options), _cached_preview(viewer, draft, options)
    _preview(draft, reading, trial)
    answers = _grading(viewer, draft, trial)
    skips = False
    if reading.bad:
        _bad_rows(draft, reading)
        skips = st.checkbox("Skip the bad rows, and load the rest", options.skip_bad_rows, key=draft.key("skip"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = ""
        if viewer.is_admin and draft.kind not in OPENCOST_KINDS:
            name = st.text_input("Save this mapping as", key=draft.key("name"), placeholder="Optional", width=260)
        is_blocked = adds is None or (bool(reading.bad) and not skips)
        taken = [one for one in draft.settings.imports if name_key(one) == name_key(name.strip())]
        # A key of its own, so that a click made before the warning showed replaces nothing.
        is_confirmed = st.button(
            "Confirm and load", key=draft.key("confirm", *taken), type="primary", disabled=is_blocked
        )
        if taken:
            way_back = "To keep it, choose another name. Settings, History can bring it back."
            st.warning(kit.escape(f"This replaces the saved mapping {taken[0]}. {way_back}"))
        if not is_confirmed:
            return None
    with st.spinner("Loading…"):
        if name.strip():
            mapping = replace(options, skip_bad_rows=False).as_import(draft.kind)
            save_import(viewer.home, name, mapping)
        batch = replace(reading.accepted(skips), warnings=())  # the preview has shown them
        [receipt] = writer.load(viewer.home, [batch])
        for service, answer in answers.items():
            save_service(viewer.home, service, answer)
    skipped = f" Bad rows skipped: {reading.bad:,}." if reading.bad else ""
    return Message(f"{receipt}{skipped}\n", *receipt.warnings)


def _ask_whether_it_adds(draft: Draft, lost_tasks: int) -> bool | None:
    question = "**This month and cluster already have a cloud bill.**"
    ways = {False: "Replace it: this file is the whole bill", True: "Add to it: this file is another part"}
    if lost_tasks:
        question = "**Tasks without IDs are already stored for the same service and day.**"
        ways = {False: f"Replace them: {kit.count(lost_tasks)} stored tasks go", True: "Add this file's tasks to them"}
    return st.radio(question, list(ways), None, ways.__getitem__, key=draft.key("add"))


def _cached_preview(viewer: Viewer, draft: Draft, options: ReadOptions) -> LoadPreview:
    return draft.cached(
        ("preview", options, viewer.snapshot.identity, kit.filters()),
        "Working out what would change…",
        lambda: preview_load(viewer.home, viewer.snapshot, draft.reading(options).batch, kit.filters()),
    )


def _preview(draft: Draft, reading: ReadResult, trial: LoadPreview) -> None:
    kit.headline(
        kit.Figure("New rows", trial.receipt.added, "Rows that are not stored yet.", "count"),
        kit.Figure("Replaced rows", trial.receipt.replaced, "Rows that take the place of stored ones.", "count"),
        kit.Figure("Bad rows", reading.bad, "Rows that cannot be read.", "count"),
    )
    if trial.receipt.is_repeat:
        st.info(f"This file is already load {trial.receipt.id}, so loading it again changes nothing.")
    elif trial.effect:
        kit.short_table(trial.effect[:20], _EFFECT)
        st.caption(
            "Over the period above, on the fully loaded basis. "
            "A task is left out if it finished at a time whose bill or verdicts are missing."
        )
    elif draft.kind == "outcomes":
        st.caption("It changes no service's figures in this period.")
    for warning in reading.warnings:
        st.warning(_sentence(warning))
    for note in reading.notes:
        if not note.startswith("recognised"):
            st.caption(_sentence(note))
    rows = rows_of(reading.batch, _SAMPLE)
    columns = [
        kit.Column(one.name, label_of(one.name), "time" if one.type == "time" else "text")
        for one in KINDS[draft.kind].columns
        if any(row.get(one.name) is not None for row in rows)
    ]
    with st.expander(kit.escape(f"The first rows as they would be stored, with times in {draft.settings.timezone}")):
        kit.table(rows, columns)


def _grading(viewer: Viewer, draft: Draft, trial: LoadPreview) -> dict[str, Mapping[str, Any]]:
    """Says how much of each service's work would be graded, and asks what that stands for unless the settings say."""
    answers = {}
    for row in trial.after[:MAX_ASKED]:
        st.markdown(f"**{kit.escape(row['service'])}:** {kit.escape(how_much_is_graded(row))}")
        if row["not_counted"]:
            st.warning(kit.prose(row["not_counted"]))
        can_save = viewer.is_admin and is_writable(viewer.home.settings_file)
        if row["needs_review_answer"]:
            st.warning(kit.prose(row["why"]))
        elif row["sampled"] is None and can_save and (answer := grading.ask(row, draft.key("grading", row["service"]))):
            answers[row["service"]] = answer
    return answers


def _sentence(message: str) -> str:
    text = kit.prose(message)
    return text[:1].upper() + text[1:]


def _bad_rows(draft: Draft, reading: ReadResult) -> None:
    columns = [kit.Column("row", reading.place.capitalize(), "count"), kit.Column("reason", "Why it is bad", "message")]
    kit.short_table(reading.bad_rows(_BAD_SHOWN), columns)
    if reading.bad > _BAD_SHOWN:
        st.caption(f"The first {_BAD_SHOWN} of {reading.bad:,}. The download has them all.")
    kit.download_csv(reading.bad_rows, "bad-rows", "Download the bad rows")
