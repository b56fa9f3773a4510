"""Keeps reports' answers for as long as the snapshot that gave them."""

import pickle
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar, cast

import streamlit as st

from models.published.snapshot import Snapshot

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


def cached(
    report: Callable[Concatenate[Snapshot, Arguments], Answer],
    snapshot: Snapshot,
    /,
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> Answer:
    """`report(snapshot, ...)`, with a spinner while it is worked out."""
    if "<" in report.__qualname__:
        raise TypeError("Only a module's own function has a name that can be a cache's key.")
    call = (str(snapshot.root), snapshot.identity, report.__module__, report.__qualname__, args, kwargs)
    return cast(Answer, _answer(pickle.dumps(call), lambda: report(snapshot, *args, **kwargs)))


@st.cache_data(max_entries=500, ttl="1h", show_spinner="Reading the ledger…")
def _answer(key: bytes, _work_out: Callable[[], object]) -> object:
    return _work_out()
