"""Any bytes can pass for Windows-1252, so a file that was taken for it is asked about if its names look wrong."""

import re
from collections.abc import Iterable

from ingest.files.questions import Question
from ingest.files.reading import select_from
from models.core.sql import literal
from models.warehouse.batch import Batch

# A lost letter; pairs of Windows' rarer signs (Œ to ™), as Shift-JIS and UTF-8 leave them; or a run of accents.
_GARBLED = "\ufffd|[ÂÃâ][¡-¿Œ-™]|[Œ-™][Œ-™]|([ŒŠŽƒ-™][^ -?]){2}|[¡-ÿ]{4}"
_ENCODINGS = {"cp932": "Shift-JIS", "gb18030": "Chinese", "cp949": "Korean", "cp1251": "Cyrillic", "cp1252": "as shown"}


def in_headers(headers: Iterable[str]) -> list[Question]:
    return [_question("the header", header) for header in headers if re.search(_GARBLED, header)][:1]


def in_rows(batch: Batch) -> list[Question]:
    first = f"min(regexp_extract(columns(*)::varchar, {literal(f'.*({_GARBLED}).*')}).nullif(''))"
    [found] = select_from(batch.rows, first, "")
    return [_question(column, text) for column, text in found.items() if text][:1]


def _question(place: str, text: str) -> Question:
    return Question("encoding", f"{place} {text[:60]!r} looks like text in another encoding", _ENCODINGS)
