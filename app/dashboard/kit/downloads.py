"""Download buttons. The content is made when one is clicked, and the page does not run again."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from app.dashboard.kit.text import escape


def download(label: str, content: Callable[[], str | bytes], name: str, media_type: str, **look: Any) -> None:
    st.download_button(escape(label), content, name, media_type, on_click="ignore", icon=":material/download:", **look)
