"""The page for someone who has not signed in or has no role."""

from typing import NoReturn
from urllib.parse import urlsplit

import streamlit as st

from app.dashboard import sign_in
from models.core.settings.access import Oidc


def deny_access(title: str, advice: str, name: str | None = None) -> NoReturn:
    def draw() -> None:
        with st.container(horizontal_alignment="center"), st.container(border=True, width=460):
            st.subheader(title, anchor=False)
            st.markdown(advice)
            if name:
                st.text(f"Signed in as {name}")
                sign_out_button()
            elif _uses_oidc():
                st.button("Sign in", type="primary", on_click=st.login)

    # Streamlit would cover a link to any other page with "Page not found".
    pages = [st.Page(draw, title=title, url_path="sign_in", default=True)]
    asked_for = urlsplit(st.context.url or "").path.strip("/")
    if asked_for.isidentifier() and asked_for != "sign_in":
        pages.append(st.Page(draw, title=title, url_path=asked_for))
    st.navigation(pages, position="hidden").run()
    st.stop()


def sign_out_button() -> None:
    if _uses_oidc():
        st.button("Sign out", on_click=st.logout, type="tertiary", icon=":material/logout:")


def _uses_oidc() -> bool:
    return sign_in.required is not None and isinstance(sign_in.required.method, Oidc)
