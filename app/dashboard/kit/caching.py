"""Keeps a report's answer with the snapshot that gave it."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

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

    def work_out() -> Answer:
        with st.spinner("Reading the ledger…"):
            return report(snapshot, *args, **kwargs)

    return snapshot.answers.to((report.__module__, report.__qualname__, args, kwargs), work_out)
