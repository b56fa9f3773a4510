"""The warnings, verdict and assumptions on every planner's page."""

from collections.abc import Sequence

import streamlit as st

from app.dashboard import kit
from models.core.errors import Message


def doubts(messages: Sequence[str]) -> None:
    if messages:
        st.warning(kit.prose(Message.lines(messages)), icon=":material/help:")


def answer(message: str) -> None:
    st.info(kit.prose(message), icon=":material/lightbulb:")


def assumptions(sentences: Sequence[str]) -> None:
    with kit.card("Assumptions"):
        st.caption("\n".join(f"- {kit.prose(sentence)}" for sentence in sentences))
