"""Escapes users' text. Tables, select boxes and `st.text` are literal and need none of this."""

import html
import re

from app.dashboard.kit.remedies import for_page

# Screen readers get a label with its backslashes, so marks that never mean anything to Markdown have none.
_PUNCTUATION = re.compile(r"((?![,'%?]|\b-\b|: )[!-/:-@\[-`{-~])")
# Even when they are escaped, Streamlit turns `:eu:` into a flag and `->` into an arrow. An empty element splits them.
_INSIDE_SYMBOL = re.compile(r"(?<=:)(?!\d\d:)(?=[\w+-]+:)|(?<=[-<>~])(?=[->=]>?(?: |$))")
EMPTY_ELEMENT = ":small[]"
_CODE = re.compile(r"(`[^`]+`)")


def escape(text: object) -> str:
    """For anything that Streamlit reads as Markdown: captions, labels, metrics, messages."""
    return _literal(" ".join(str(text).split()))


def _literal(text: str) -> str:
    return EMPTY_ELEMENT.join(_PUNCTUATION.sub(r"\\\1", piece) for piece in _INSIDE_SYMBOL.split(text))


def prose(message: object) -> str:
    """The same for a message, which keeps its lines and its `code`, and names places where it named commands."""
    return "  \n".join(_prose_line(" ".join(line.split())) for line in for_page(message).splitlines())


def _prose_line(line: str) -> str:
    parts = _CODE.split(line)
    return "".join(part if index % 2 else _literal(part) for index, part in enumerate(parts))


def chart_text(text: object, width: int = 0) -> str:
    """For Plotly, which reads tags in labels. With a `width`, a long name wraps instead of being cut."""
    lines = _wrap(str(text), width) if width else [str(text)]
    return "<br>".join(html.escape(line, quote=False).replace("%{", "%&#123;") for line in lines)


def _wrap(text: str, width: int) -> list[str]:
    """Breaks after a space or a workload's slash, else after a hyphen. Only a longer word is split."""
    lines = [""]
    for piece in re.findall(rf"[^ /]{{1,{width}}}(?:[ /]|$)|[^ /-]{{1,{width}}}[ /-]?|.", text):
        if len(lines[-1] + piece.rstrip()) > width and lines[-1]:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines]
