"""The first step of an upload: which column is which, and the few things that a file cannot say."""

from dataclasses import replace

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit.fields import one_of, time_zones
from app.dashboard.pages.data.upload_draft import Draft, label_of
from app.dashboard.pages.data.upload_questions import answered
from ingest.files.headers import fields_of, missing_required, resolve_columns
from ingest.files.questions import AmbiguousFile
from ingest.files.suggestions import misspelled, suggested, yes_no_columns
from ingest.files.table import Table
from ingest.intake import OPENCOST_KINDS, ReadOptions, format_of, table_of
from models.core.kinds import KINDS
from models.core.settings import Settings

_ONE_VALUE = "(the same for every row)"
_OFTEN_MISSING = {"outcomes": ("finished_at",), "requests": ("pod",), "invoices": ("currency",)}


def choose(draft: Draft) -> ReadOptions | None:
    """None while a column that is needed has not been chosen."""
    saved = _saved_mapping(draft)
    options = ReadOptions(encoding=draft.encoding)
    options = options.using(saved, draft.kind, draft.settings) if saved else options
    key = draft.key(saved)
    if draft.kind in OPENCOST_KINDS:
        return _for_opencost(options, key)
    file = draft.opened(options)
    if native := draft.cached(("format", options), "Reading…", lambda: format_of(file, draft.kind, options)):
        st.markdown(f":blue-badge[Recognised as {kit.escape(native.TITLE)}]")
        return _more(draft, _for_native(draft, options, key), key)
    try:
        table = table_of(file, draft.kind)
    except AmbiguousFile as doubt:  # which sheet
        if (with_sheet := answered(draft, doubt.questions, options)) is None:
            return None
        options, table = with_sheet, table_of(draft.opened(with_sheet), draft.kind)
    chosen = _columns(draft, table, options, f"{key} {options.sheet}")
    return chosen and _more(draft, chosen, key)


def _saved_mapping(draft: Draft) -> str | None:
    names = [name for name, one in draft.settings.imports.items() if one.kind in (None, draft.kind)]
    if not names or draft.kind in OPENCOST_KINDS:
        return None
    return st.selectbox("Saved mapping", names, None, key=draft.key("saved"), placeholder="None", width=320)


def _for_opencost(options: ReadOptions, key: str) -> ReadOptions:
    cluster = st.text_input("Cluster", key=f"{key} cluster", placeholder="As the file names it", width=320).strip()
    replacing = st.checkbox("Replace stored windows even if this file has less detail", key=f"{key} replace")
    return replace(options, set={"cluster": cluster} if cluster else {}, replace=replacing)


def _for_native(draft: Draft, options: ReadOptions, key: str) -> ReadOptions:
    """Other tools' exports seldom say whose work they describe."""
    ours = {"outcomes": "service", "loadtests": "workload"}.get(draft.kind, "cluster")
    constants = dict(options.set)
    with st.grid(3, min_column_width=220):
        for name in (ours, *_OFTEN_MISSING.get(draft.kind, ())):
            hint = "As the file names it" if name == ours else "Only if the file has none"
            value = st.text_input(label_of(name), constants.pop(name, ""), key=f"{key} {name}", placeholder=hint)
            constants |= {name: value.strip()} if value.strip() else {}
    return replace(options, set=constants)


def _columns(draft: Draft, table: Table, options: ReadOptions, key: str) -> ReadOptions | None:
    kind, headers = KINDS[draft.kind], table.headers
    constants = resolve_columns(options.set, kind, "--set")
    distinct = list(dict.fromkeys(headers))
    fields = fields_of(distinct, kind, options, draft.name)
    own, mapped = {one.name: one.header for one in fields}, resolve_columns(options.map, kind, "--map")
    close = {ours: theirs for theirs, ours in misspelled(distinct, fields, kind).items() if ours not in own}
    first = {ours: theirs for ours, theirs in close.items() if ours not in mapped}
    fits = not (missing_required(own, kind) or first)
    first |= suggested(headers, kind, yes_no_columns(table)) | own if missing_required(own, kind) else own
    needed = {need[0] for need in missing_required((), kind)}
    chosen, fixed = {}, {}
    title = "Columns: all that are needed were found" if fits else "Columns: check these suggestions"
    with st.expander(title, expanded=not fits):
        st.caption("Choose the file's column for each field. The columns that you leave out are never stored.")
        with st.grid(5, min_column_width=170):
            for name in sorted((column.name for column in kind.columns), key=lambda one: one not in needed):
                choices = [*dict.fromkeys(filter(None, headers)), _ONE_VALUE]
                is_fixed = name in constants or (name == "service" and name in needed - first.keys())
                default = _ONE_VALUE if is_fixed else first.get(name)
                with st.container(gap="xxsmall"):
                    theirs = one_of(label_of(name) + " *" * (name in needed), choices, f"{key} {name}", default)
                    if theirs == _ONE_VALUE:
                        fixed[name] = _value(name, constants.get(name, ""), key)
                    elif theirs or name in own or name in close or name in mapped:
                        chosen[name] = theirs or ""
    fixed = {name: value for name, value in fixed.items() if value}
    if needs := missing_required([*fixed, *(name for name, theirs in chosen.items() if theirs)], kind):
        wanted = "; ".join(" or ".join(map(label_of, need)) for need in needs)
        st.info(kit.escape(f"Choose a column, or type one value for every row, for: {wanted}."))
        return None
    return replace(options, map=chosen, set=fixed)


def _value(name: str, given: str, key: str) -> str:
    label = f"{label_of(name)} for every row"
    typed = st.text_input(label, given, key=f"{key} {name} value", placeholder=label, label_visibility="collapsed")
    return typed.strip()


def _more(draft: Draft, options: ReadOptions, key: str) -> ReadOptions:
    with st.expander("Time zone, period and source"), st.grid(3, min_column_width=220):
        zone = _zone(options, draft.settings, key)
        about_days = "Leave empty to cover the days from the first row to the last."
        days = st.date_input("Days that the file covers", [], key=f"{key} days", help=about_days, format="YYYY-MM-DD")
        about_source = "Daily counts replace only those from the same source."
        source = st.text_input("Source", options.source, key=f"{key} source", help=about_source).strip()
    first, last = [*days, None, None][:2]
    return replace(options, timezone=zone, first_day=first, last_day=last, source=source or options.source)


def _zone(options: ReadOptions, settings: Settings, key: str) -> str | None:
    usual = options.zone(settings).key
    zones = sorted({*time_zones(), usual})
    zone = st.selectbox("Zone of times that have none", zones, zones.index(usual), key=f"{key} zone")
    return options.timezone if zone == usual else zone
