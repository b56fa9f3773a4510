"""Flash messages: queued by an action, and shown once on the page's next run."""

import streamlit as st

from models.core.errors import Message


def flash(message: object, place: str = "page", *, is_success: bool = True) -> None:
    """`place` names the panel that shows it. By default it goes below the page's heading."""
    st.session_state.setdefault(f"flashes {place}", {})[Message(message)] = is_success


def warn(message: object) -> None:
    flash(message, is_success=False)


def take(place: str) -> dict[str, bool]:
    return dict(st.session_state.pop(f"flashes {place}", {}))
