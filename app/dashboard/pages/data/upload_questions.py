"""The second step of an upload: whatever could be read in two ways is asked, never guessed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from app.dashboard import kit
from app.dashboard.pages.data.upload_draft import Draft, label_of
from app.dashboard.viewer import Viewer
from ingest.files.questions import AmbiguousFile, Question
from ingest.files.reading import Word, services_of
from ingest.files.words import choices_of
from ingest.intake import ReadOptions
from models.core.kinds import KINDS
from models.reports.loads import services_without_cost
from models.reports.periods import filter_choices

_MAX_SERVICES = 12
_LEAVE_OUT = "leave out"


def settle(viewer: Viewer, draft: Draft, options: ReadOptions) -> ReadOptions | None:
    """None while a question is open. A word that is given no meaning makes its rows bad."""
    while questions := _open_questions(draft, options):
        if (settled := answered(draft, questions, options)) is None:
            return None
        options = settled
    options = _with_meanings(draft, draft.reading(options).words, options)
    return _with_services(viewer, draft, options) if draft.kind == "outcomes" else options


def answered(draft: Draft, questions: Sequence[Question], options: ReadOptions) -> ReadOptions | None:
    answers: dict[str, Any] = {}
    for one in questions:
        place = f"Row {one.row}: {one.text}" if one.row else one.text[0].upper() + one.text[1:]
        labels = {answer: kit.escape(words) for answer, words in one.answers.items()}
        answers[one.option] = st.radio(
            f"**{kit.escape(place)}. Which is meant?**",
            list(labels),
            None,
            labels.__getitem__,
            key=draft.key("question", one.option),
            horizontal=True,
        )
    return None if None in answers.values() else replace(options, **answers)


def _open_questions(draft: Draft, options: ReadOptions) -> Sequence[Question]:
    try:
        return [one for one in draft.reading(options).questions if one.word is None]
    except AmbiguousFile as doubt:
        return doubt.questions


def _with_meanings(draft: Draft, words: Sequence[Word], options: ReadOptions) -> ReadOptions:
    values, leave_out = dict(options.values), dict(options.leave_out)
    for column in KINDS[draft.kind].columns:
        own = [word for word in words if word.column == column.name]
        if not own or (column.name != "verdict" and all(word.meaning for word in own)):
            continue
        choices = (*choices_of(column), _LEAVE_OUT)
        st.markdown(f"**{label_of(column.name)}: what each value means**")
        with st.grid(5, min_column_width=170):
            for word in own:
                meaning = st.selectbox(
                    kit.escape(f"{word.text[:40]} ({kit.count(word.rows)} {'row' if word.rows == 1 else 'rows'})"),
                    choices,
                    choices.index(word.meaning) if word.meaning else None,
                    str.capitalize,
                    key=draft.key(column.name, word.text, word.meaning),
                    placeholder="Choose a meaning",
                )
                if meaning == _LEAVE_OUT:
                    leave_out[column.name] = [*leave_out.get(column.name, []), word.text]
                elif meaning and meaning != word.meaning:
                    values = _with_value(values, word.text, meaning)
    return replace(options, values=values, leave_out=leave_out)


def _with_services(viewer: Viewer, draft: Draft, options: ReadOptions) -> ReadOptions:
    known = kit.cached(filter_choices, viewer.snapshot)["service"]
    named = services_of(draft.reading(options).batch)[:1000]
    unknown = list(services_without_cost(viewer.snapshot, named).items())[:_MAX_SERVICES]
    if not (known and unknown):
        return options
    st.markdown("**Services that have no cost**")
    st.caption("Their outcomes can be loaded, but get no cost per verified outcome. The nearest names come first.")
    values, constants = dict(options.values), dict(options.set)
    with st.grid(3, min_column_width=260):
        for service, nearest in unknown:
            hint = f" Did you mean {nearest[0]}?" if nearest else ""
            meant = st.selectbox(
                kit.escape(f"{service[:60]} has no cost.{hint}"),
                list(dict.fromkeys([*nearest, *known])),
                None,
                key=draft.key("service", service),
                placeholder="Keep this name",
            )
            if meant and constants.get("service") == service:
                constants["service"] = meant
            elif meant:  # it may be what a saved mapping already turns another name into
                for theirs in [word for word, ours in values.items() if ours == service] or [service]:
                    values = _with_value(values, theirs, meant)
    return replace(options, values=values, set=constants)


def _with_value(values: dict[str, str], theirs: str, ours: str) -> dict[str, str]:
    return {word: meaning for word, meaning in values.items() if word.lower() != theirs.lower()} | {theirs: ours}
