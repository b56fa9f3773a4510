"""Upload a file, fit it to our columns, see what it would change, and load it."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit.fields import Form
from app.dashboard.pages.data import upload_mapping, upload_preview, upload_questions
from app.dashboard.pages.data.upload_draft import Draft, draft_of
from app.dashboard.viewer import Viewer
from ingest.files.templates import template
from models.core.kinds import KINDS

_TITLES = {
    "outcomes": "Outcomes (graded tasks)",
    "allocations": "OpenCost allocations",
    "assets": "OpenCost assets",
    "holds": "Holds and pre-warms",
    "loadtests": "Load tests",
}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp932": "Japanese (Shift-JIS)",
    "gb18030": "Chinese (GB 18030)",
    "cp949": "Korean (EUC-KR)",
}
_FORM, _DRAFT = Form("upload"), "upload draft"


def show(viewer: Viewer) -> None:
    about = "CSV, Excel, JSON or Parquet, as it was exported. Nothing is saved until you confirm."
    with kit.card("Upload a file", about):
        if kit.show_flashes("upload"):
            kit.link("overview", "See the figures")
        left, right = st.columns([1, 2])
        with left:
            kind = _choose_kind(viewer)
        # A new key is the only way to empty the uploader.
        file = right.file_uploader("File", key=_FORM.key("file"))
        if file is None:
            st.session_state.pop(_DRAFT, None)
            return
        encoding = _choose_encoding(file.file_id)
        with kit.refusals():
            draft = draft_of(file, kind, encoding, viewer.snapshot.settings, st.session_state.get(_DRAFT))
            st.session_state[_DRAFT] = draft
            if not draft.kind:
                st.info("Choose what the file holds. It cannot be detected from the columns.")
                return
            if not kind:
                st.markdown(f":blue-badge[Read as: {_title(draft.kind)}]")
            if receipt := _review(viewer, draft):
                kit.flash(receipt, "upload")
                _FORM.reset()
                st.rerun()


def _choose_kind(viewer: Viewer) -> str | None:
    """None leaves it to the file. A choice lasts for one file, so that it cannot mislead the next."""
    kinds = ["outcomes", *(kind for kind in KINDS if kind != "outcomes" and viewer.is_admin)]
    kind = st.selectbox(
        "What the file holds",
        kinds,
        None if viewer.is_admin else 0,
        _title,
        key=_FORM.key("kind"),
        placeholder="Tell from the file",
    )
    if rows := template(kind or "outcomes"):
        label = "Download a template" if kind else "Outcomes template"
        kit.download_csv(rows, f"{kind or 'outcomes'}-template", label)
    return kind


def _choose_encoding(file_id: str) -> str | None:
    return st.selectbox(
        "Text encoding",
        list(_ENCODINGS),
        None,
        lambda name: _ENCODINGS.get(name, name),
        key=f"upload encoding {file_id}",
        help="UTF-8, UTF-16 and Windows-1252 are detected. Choose or type any other.",
        placeholder="Detect",
        accept_new_options=True,
        width=320,
    )


def _title(kind: str) -> str:
    return _TITLES.get(kind, kind.replace("_", " ").capitalize())


def _review(viewer: Viewer, draft: Draft) -> str | None:
    """Each step goes on only once the one before is settled. Gives the receipt when the file is loaded."""
    options = upload_mapping.choose(draft)
    if options is None or (options := upload_questions.settle(viewer, draft, options)) is None:
        return None
    return upload_preview.confirm(viewer, draft, options)
