"""Limits on input size. docs/inputs.md lists these."""

from models.core.errors import Refused

MB = 1_000_000
FILE_BYTES = 20_000 * MB
UNPACKED_BYTES = 20_000 * MB
MAX_COMPRESSION_RATIO = 500
"""Past `SMALL_BYTES`, content may be this many times its packed size. Real logs reach about 50."""
SMALL_BYTES = 100 * MB
IN_MEMORY_BYTES = 1_000 * MB
"""For what has to be read whole: a JSON document, a workbook, a member of an archive."""
SHEET_CELLS = 50_000_000
COLUMNS = 2_000
LINE_CHARACTERS = 64 * MB
STORED_CHARACTERS = 4_000
NESTING = 100


def max_unpacked(packed_size: int) -> int:
    return min(UNPACKED_BYTES, max(SMALL_BYTES, packed_size * MAX_COMPRESSION_RATIO))


def too_large(name: str, what: str, limit: int, fix: str = "Split it into smaller files.") -> Refused:
    size = f"{limit / (1000 * MB):,.3g} GB" if limit >= 1000 * MB else f"{limit / MB:,.3g} MB"
    return Refused(f"{name}: {what} is over the limit of {size}. {fix}")


def check_width(name: str, columns: int) -> None:
    if columns > COLUMNS:
        raise Refused(f"{name} has more columns than the limit of {COLUMNS:,}. Export only those needed.")
