"""From bytes to UTF-8, which is what DuckDB and the readers take."""

import codecs
from collections import deque
from pathlib import Path

import chardet

from ingest.files import limits, unpack
from models.core.errors import Flag, Refused

WINDOWS = "cp1252"
# With more candidates, a few accented names are often taken for another language's.
_CANDIDATES = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", WINDOWS)


def as_utf8(path: Path, name: str, encoding: str | None) -> tuple[Path, str]:
    """The text, and the encoding that it was in."""
    if not encoding:
        sample = next((one for one in unpack.chunks(path.open("rb")) if not one.isascii()), unpack.start_of(path, 4096))
        found = chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=_CANDIDATES, compat_names=False)
        encoding = found["encoding"] or "utf-8"
    texts = codecs.iterdecode(unpack.chunks(path.open("rb")), encoding)
    try:
        if encoding in ("ascii", "utf-8"):  # checked, but not copied
            deque(texts, maxlen=0)
            return path, encoding
        return unpack.saved(map(str.encode, texts), name, lambda: limits.UNPACKED_BYTES), encoding
    except UnicodeError as error:
        raise Refused(
            f"{name} is truncated, or is not a table in {encoding} text ({error}).",
            Flag("encoding", "Name its encoding <how>."),
            "Or save it as CSV in UTF-8, xlsx, JSON or Parquet.",
        ) from None
