"""A form for one table of the settings."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

import streamlit as st
from pydantic import SecretStr

from app.dashboard import kit
from app.dashboard.kit import fields
from app.dashboard.pages.settings import review
from app.dashboard.viewer import Viewer
from models.core.errors import Refused
from models.core.settings.file import Invalid
from models.core.settings.saving import Edit, Keys, existing_key, value_at
from models.core.settings.secrets import redact_secrets
from models.core.settings.sources import SAVED
from models.operations import editing

Values = dict[str, Any]
Changes = Callable[[], Values]
"""Gives the values that were changed, with None for one that was emptied. It refuses what cannot be read."""


@dataclass(frozen=True, eq=False)
class Field:
    key: str
    label: str
    kind: Literal[
        "text", "lines", "list", "number", "percent", "name", "choice", "several", "flag", "yes or no", "secret"
    ] = "text"
    about: str = ""
    choices: Sequence[str] = ()
    default: Any = None
    example: str = ""
    captions: Sequence[str] = ()
    """With these, a choice shows all its options and what each means."""
    is_needed: bool = False


def edit_table(viewer: Viewer, title: str, keys: Keys, shown: Sequence[Field], *, can_remove: bool = False) -> None:
    """Only what is changed is saved, so two admins can edit different values of one table."""
    form = fields.Form(" ".join(keys) or shown[0].key)
    seen = initial_value(viewer, keys, form.key(shown[0].key)) or {}
    changes = draw(shown, seen, form.key())
    pressed = buttons(form.key(), can_remove=can_remove and bool(seen))
    with refusals(shown):
        if pressed == "review":
            edits = [Edit((*keys, name), seen.get(name), value) for name, value in changes().items()]
            review.start(review.propose(viewer, form, title, edits))
        elif pressed == "remove":
            review.start(review.propose(viewer, form, f"{title} removed", [Edit(keys, seen, None)]))


def edit_named(viewer: Viewer, role: str, names: Sequence[str], shown: Sequence[Field], placeholder: str) -> None:
    """The table of a team or a service: the one that the URL names, until another is chosen."""
    label, table = role.capitalize(), f"{role}s"
    with st.container(width=320):
        chosen = fields.name(label, names, f"settings {role}", kit.url.chosen(role, names), placeholder=placeholder)
    if chosen:
        name = existing_key(chosen, getattr(viewer.snapshot.settings, table))
        edit_table(viewer, f"{label} {name}", (table, name), shown, can_remove=True)


def initial_value(viewer: Viewer, keys: Keys, widget: str) -> Any:
    """The setting as it was when this widget was first drawn, which another admin may have changed since."""
    kept = f"{widget} seen"
    if widget not in st.session_state or kept not in st.session_state:
        st.session_state[kept] = value_at(editing.written(viewer.home), keys)
    return st.session_state[kept]


def draw(shown: Sequence[Field], seen: Mapping[str, Any], form: str) -> Changes:
    first = {one.key: redact_secrets(seen.get(one.key, one.default), one.key) for one in shown}
    with st.grid(3, min_column_width=230):
        inputs = {one: _input(one, first[one.key], f"{form} {one.key}") for one in shown if one.kind != "lines"}
    inputs |= {one: _input(one, first[one.key], f"{form} {one.key}") for one in shown if one.kind == "lines"}

    def changes() -> Values:
        read = {one.key: _read(one, given) for one, given in inputs.items()}
        # The file may name a variable that holds the value.
        fields.require({one.label: read[one.key] or seen.get(f"{one.key}_env") for one in shown if one.is_needed})
        return {
            name: value for name, value in read.items() if value != first[name] and (value, first[name]) != (None, [])
        }

    return changes


def buttons(form: str, *, can_remove: bool = False, label: str = "Review") -> str | None:
    with st.container(horizontal=True):
        wants_review = st.button(label, key=f"{form} review", type="primary")
        wants_removal = can_remove and st.button("Remove", key=f"{form} remove", icon=":material/delete:")
    return "review" if wants_review else "remove" if wants_removal else None


@contextmanager
def refusals(shown: Sequence[Field]) -> Iterator[None]:
    """Names a wrong setting by its label, not by its line in the file."""
    by_key = {one.key: one for one in shown}
    with kit.refusals():
        try:
            yield
        except Invalid as invalid:
            lines = [_fault(by_key.get(keys[-1]) if keys else None, cause) for keys, cause in invalid.faults]
            raise Refused(_in_labels(by_key, "\n".join(dict.fromkeys(lines)))) from None


def _fault(field: Field | None, cause: str) -> str:
    if field and field.example and cause.startswith("String should match pattern"):
        cause = f"write it like {field.example}"
    return f"{field.label}: {cause.removeprefix('Input ')}." if field else f"{cause[0].upper()}{cause[1:]}."


def _in_labels(by_key: Mapping[str, Field], text: str) -> str:
    """Only keys that are no ordinary word are replaced."""
    return re.sub(r"\w+_\w+|username", lambda key: by_key[key[0]].label if key[0] in by_key else key[0], text)


def _input(field: Field, value: Any, key: str) -> Any:
    label, about = kit.escape(field.label), kit.prose(field.about) or None
    match field.kind:
        case "number" | "percent":
            scaled = value * 100 if field.kind == "percent" and value is not None else value
            return fields.number(
                field.label, key, scaled, about=field.about, placeholder=field.example, is_rate=field.kind == "percent"
            )
        case "name":
            return fields.name(field.label, field.choices, key, value, about=field.about)
        case "choice" if field.captions:
            captions = list(map(kit.escape, field.captions))
            place = field.choices.index(value)
            return st.radio(f"**{label}**", field.choices, place, str.capitalize, key=key, captions=captions)
        case "choice":
            options = [*dict.fromkeys([*field.choices, *filter(None, [value])])]
            return st.selectbox(label, options, value and options.index(value), key=key, help=about)
        case "several":
            options = [*dict.fromkeys([*field.choices, *(value or [])])]
            empty = "None" if value == [] else field.example
            return st.multiselect(label, options, value, key=key, help=about, placeholder=empty) or None
        case "secret":
            return _secret_input(field, value, key)
        case "yes or no":
            answers = {True: "Yes", False: "No"}
            chosen = None if value is None else [*answers].index(value)
            return st.selectbox(
                label, [*answers], chosen, answers.__getitem__, key=key, help=about, placeholder="Not set"
            )
        case "flag":
            return st.checkbox(label, bool(value), key=key, help=about)
        case "lines":
            return st.text_area(label, value or "", key=key, help=about, placeholder=field.example)
    text = ", ".join(value or []) if field.kind == "list" else value or ""
    return st.text_input(label, text, key=key, help=about, placeholder=field.example)


def _secret_input(field: Field, name: str | None, key: str) -> SecretStr | str | None:
    """Write-only. Gives the secret that was typed, or else the setting as it is, or None to remove it."""
    kept = name and ("Saved. Type to replace it" if SAVED.fullmatch(name) else "Set in the environment")
    with st.container(gap=None):
        typed = st.text_input(
            kit.escape(field.label),
            key=key,
            type="password",
            autocomplete="new-password",
            help=kit.prose(field.about) or None,
            placeholder=kept or field.example,
        ).strip()
        can_remove = name and field.key != "url_env"
        is_removed = can_remove and st.checkbox(f"Remove the {field.label.lower()}", key=f"{key} remove")
    return SecretStr(typed) if typed else None if is_removed else name


def _read(field: Field, given: Any) -> Any:
    if isinstance(given, fields.NumberInput):
        number = given.share() if field.kind == "percent" else given.exact()
        return None if number is None else _plain(number)
    if field.kind == "list":
        names = [name.strip() for name in given.split(",") if name.strip()]
        return names if names or field.default else None
    if field.kind == "lines":
        return given if given.strip() else None
    return given.strip() or None if isinstance(given, str) else given


def _plain(number: Decimal) -> int | float:
    return int(number) if number == int(number) else float(number)
