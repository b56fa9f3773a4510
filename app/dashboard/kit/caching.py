"""Caches a report's result in its snapshot."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

import streamlit as st

from models.core.days import day_of, now
from models.published.snapshot import Snapshot

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def cached(
    report: Callable[Concatenate[Snapshot, Arguments], Result],
    snapshot: Snapshot,
    /,
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> Result:
    """`report(snapshot, ...)`, with a spinner while it runs."""
    if "<" in report.__qualname__:
        raise TypeError("Only a module-level function can be cached, since its name is the key.")

    def compute() -> Result:
        with st.spinner("Reading the ledger…"):
            return report(snapshot, *args, **kwargs)

    today = day_of(now(), snapshot.settings.zone)  # a source can become stale while the data stays the same
    return snapshot.cache.get_or_compute((report.__module__, report.__qualname__, args, kwargs, today), compute)
