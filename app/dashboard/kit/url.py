"""The URL holds every choice. A widget shows its parameter and writes it, and every link carries them all on.

So a page can be reloaded, shared or left, and shows the same when it is opened again. A choice that belongs to
one workload or the like has that in its `name`: `load:prod/ml/llm`.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Any, TypeVar

import streamlit as st

from app.dashboard.kit.fields import DAY_LIMITS, NumberInput
from app.dashboard.kit.formats import currency
from app.dashboard.kit.text import escape
from models.core.errors import Refused
from models.core.settings import name_key

Query = Mapping[str, str | Sequence[str] | None]
Options = Sequence[str] | Mapping[str, str]
"""The values, or each value's label."""
Default = TypeVar("Default", float, float | None)
_PAGE_LOCAL = ("alert", "name", "runs", "task", "of", "customer")


def get(name: str) -> str | None:
    return next(iter(get_all(name)), None)


def get_all(name: str) -> list[str]:
    return [value for value in st.query_params.get_all(name) if value.strip()]


def put(name: str, *values: object) -> None:
    """With no value, the parameter goes."""
    if texts := [str(value) for value in values if value is not None]:
        st.query_params[name] = texts
    else:
        st.query_params.pop(name, None)


def update(changes: Query) -> None:
    """Several parameters as one entry in the browser's history. A change to None drops one."""
    st.query_params.from_dict(_changed(st.query_params, changes))


def carried(changes: Query) -> dict[str, list[str]]:
    """The parameters of a link from here. A change to None leaves one out."""
    return _changed((name for name in st.query_params if name not in _PAGE_LOCAL), changes)


def chosen(name: str, options: Options, key_of: Callable[[str], str] = name_key) -> str | None:
    """The option that the URL names, by its value or its label, in any letter case."""
    asked = get(name)
    if asked is None or asked in options:
        return asked
    fitting = (value for value, label in _labelled(options).items() if key_of(asked) in (key_of(value), key_of(label)))
    return next(fitting, None)


def choose(
    label: str,
    name: str,
    options: Options,
    default: str | None = None,
    *,
    key_of: Callable[[str], str] = name_key,
    quietly: bool = False,
    **look: Any,
) -> str:
    """A select box, by default on its first option. `quietly` is for options that change with other choices."""
    labels = _labelled(options)
    value = chosen(name, options, key_of) or default or next(iter(labels))
    st.selectbox(label, list(labels), format_func=labels.__getitem__, **bound(name, value), **look)
    if not quietly and (asked := get(name)) and not chosen(name, options, key_of):
        _not_used(f"Nothing here for “{asked}”, so this is {labels[value]}.")
    return value


def switch(label: str, name: str, options: Options, default: str | None = None) -> str:
    """A few options side by side."""
    labels = _labelled(options)
    value = chosen(name, options) or default or next(iter(labels))
    look: dict[str, Any] = {"required": True, "label_visibility": "collapsed", "wrap": True}
    st.segmented_control(label, list(labels), format_func=labels.__getitem__, **bound(name, value), **look)
    return value


def type_in(label: str, name: str, **look: Any) -> str:
    """A search box."""
    value = get(name) or ""
    st.text_input(label, label_visibility="collapsed", icon=":material/search:", **bound(name, value), **look)
    return value


def enter(
    label: str, name: str, default: Default, least: float = 0, most: float | None = None, **look: Any
) -> float | Default:
    """A number. Emptied, it goes back to its default."""
    value = default if default is None else float(min(max(default, least), math.inf if most is None else most))
    text, problem = get(name), ""
    try:
        if text:
            value = _typed(label, text).needed(least, most)
    except Refused as refusal:
        problem = f"{refusal} It is not used."
    shown = text if problem else "" if value is None else f"{value:.12g}"
    st.text_input(label, **bound(name, shown), **look)
    if problem:
        _not_used(problem)
    return value


def enter_whole(label: str, name: str, default: int, least: int = 0, most: int | None = None, **look: Any) -> int:
    """The same for a count."""
    with suppress(Refused):  # `enter` shows it
        put(name, round(_typed(label, get(name) or "").needed()))
    return round(enter(label, name, default, least, most, **look))


def dropping(*names: str) -> dict[str, None]:
    """For a link that must not carry these choices, for whichever workload or the like they were made."""
    return {name: None for name in st.query_params if name.partition(":")[0] in names}


def choose_days(label: str, name: str, default: tuple[date, date], **look: Any) -> tuple[date, date]:
    """A first and a last day. While only one is picked, it is both."""
    try:
        days = sorted(map(date.fromisoformat, get_all(name)[:2]))
    except ValueError:
        days = []
    earliest, latest = DAY_LIMITS
    is_usable = days and earliest <= days[0] and days[-1] <= latest
    value = tuple(days) if is_usable else default
    st.date_input(label, [], earliest, latest, format="YYYY-MM-DD", **bound(name, value), **look)
    if get(name) and not is_usable:
        _not_used("The link's days cannot be read, and are not used.")
    return value[0], value[-1]


def _changed(kept: Iterable[str], changes: Query) -> dict[str, list[str]]:
    query: Query = {**{name: get_all(name) for name in kept}, **changes}
    return {name: [one] if isinstance(one, str) else list(one) for name, one in query.items() if one}


def _not_used(why: str) -> None:
    st.caption(f":orange[{escape(why)}]", width="content")


def bound(name: str, value: object) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and write its changes to the URL."""
    st.session_state[name] = value
    return {"key": name, "on_change": _write, "args": (name,)}


def _write(name: str) -> None:
    value = st.session_state[name]
    values = value if isinstance(value, list | tuple) else [value]
    put(name, *values)


def _labelled(options: Options) -> Mapping[str, str]:
    return options if isinstance(options, Mapping) else {option: option for option in options}


def _typed(label: str, text: str) -> NumberInput:
    return NumberInput(label, text.strip(), currency=currency(), is_rate=True)
