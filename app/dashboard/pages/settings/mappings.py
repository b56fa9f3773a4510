"""Forms for a table that maps names to names: namespaces to teams, and models to workloads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, fields
from app.dashboard.pages.settings import form, review
from app.dashboard.viewer import Viewer
from models.core.names import some_of
from models.core.settings.saving import Edit, Keys

_PAGE_SIZE = 9


class Unmapped(NamedTuple):
    name: str
    amount: str
    suggestion: str | None
    about: str = ""


@dataclass(frozen=True)
class Table:
    keys: Keys
    title: str
    """The start of a change's title, which the names follow."""
    subject: str
    target: str
    targets: Sequence[str]
    takes_lists: bool = False


def suggest(viewer: Viewer, table: Table, unmapped: Sequence[Unmapped]) -> None:
    """A box for each unmapped name, filled with its suggestion."""
    suggestions = fields.Form(f"unmapped {table.subject}")
    key, answers = suggestions.key(), {}
    seen = form.initial_value(viewer, table.keys, f"{key} {unmapped[0].name}") or {}
    with st.grid(3, min_column_width=260):
        for one in unmapped[:_PAGE_SIZE]:
            answers[one.name] = fields.name(
                f"{one.name} ({one.amount})",
                table.targets,
                f"{key} {one.name}",
                one.suggestion,
                about=one.about,
                placeholder="Leave as it is",
            )
    rest = f" {len(unmapped) - _PAGE_SIZE:,} smaller ones follow these." if unmapped[_PAGE_SIZE:] else ""
    st.caption(f"What is filled in is a suggestion, so check it.{rest}")
    if form.buttons(key, label="Review these"):
        with form.refusals(()):
            _propose(viewer, suggestions, table, seen, {name: answer for name, answer in answers.items() if answer})


def edit(viewer: Viewer, table: Table, current: Mapping[str, str | list[str]]) -> None:
    if current:
        rows = [{"name": name, "target": target} for name, target in current.items()]
        kit.table(rows, [Column("name", table.subject), Column("target", table.target)], max_rows=8)
    editor = fields.Form(f"mapped {table.subject}")
    key = editor.key()
    with st.grid(3, min_column_width=260):
        if not (name := fields.name(table.subject, list(current), f"{key} name", placeholder="Change or add one")):
            return
        seen = form.initial_value(viewer, table.keys, f"{key} target {name}") or {}
        first = ", ".join(seen[name]) if isinstance(seen.get(name), list) else seen.get(name)
        target = fields.name(table.target, table.targets, f"{key} target {name}", first)
    if pressed := form.buttons(key, can_remove=name in seen):
        with form.refusals(()):
            if pressed == "review":
                fields.require({table.target: target})
            _propose(viewer, editor, table, seen, {name: target if pressed == "review" else None})


def _propose(
    viewer: Viewer, origin: fields.Form, table: Table, seen: Mapping[str, object], answers: Mapping[str, str | None]
) -> None:
    def value(answer: str | None) -> str | list[str] | None:
        is_list = answer and table.takes_lists and "," in answer
        return [one.strip() for one in answer.split(",") if one.strip()] if answer and is_list else answer

    edits = [Edit((*table.keys, name), seen.get(name), value(answer)) for name, answer in answers.items()]
    review.start(review.propose(viewer, origin, f"{table.title} {some_of(answers, 3)}", edits))
