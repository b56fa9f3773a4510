"""How much of the spend log the saved pages of LiteLLM's API hold."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise
from typing import Any

from ingest.files.parts import are_all_pages
from ingest.files.reading import Extent
from ingest.sources.litellm.calls import start_time
from models.core.errors import Message, Setting


@dataclass(frozen=True)
class Page:
    listing: tuple[object, object]
    number: int
    last_number: int | None
    starts: tuple[datetime, ...]
    """Of its first and last calls. Empty unless they are in order of time."""

    @staticmethod
    def of(answer: Mapping[str, Any]) -> "Page":
        rows, number = answer["data"], int(answer.get("page", 1))
        total, size, last = answer.get("total"), answer.get("page_size"), answer.get("total_pages")
        if answer.get("total_is_capped"):  # the count stops at 10,000, so only a short page shows the end
            last = number if len(rows) < int(size or 0) else None
        elif last is None:
            last = -(-int(total) // int(size or len(rows) or 1)) if total else number
        starts = [*filter(None, map(start_time, rows))]
        ends = (starts[0], starts[-1]) if starts and _is_in_order(starts) else ()
        return Page((total, size), number, last if last is None else max(int(last), 1), ends)


def extent_of(pages: list[Page]) -> Extent:
    """A file may hold several listings, such as one for each day."""
    listings = [[one for one in pages if one.listing == listing] for listing in {one.listing for one in pages}]
    if all(_is_whole(listing) for listing in listings):
        return Extent()
    extent = Extent(_warning(None))
    if len(listings) > 1 or len({one.number for one in pages}) < len(pages):
        return extent
    pages = sorted(pages, key=lambda one: one.number)
    starts = [start for page in pages for start in page.starts]
    is_one_run = all(after.number == one.number + 1 for one, after in pairwise(pages))
    if is_one_run and len(starts) == 2 * len(pages) and _is_in_order(starts) and min(starts) < max(starts):
        extent = Extent(_warning(starts), (min(starts), max(starts)))
    last = min((one.last_number for one in pages if one.last_number), default=None)
    return replace(extent, listing=pages[0].listing, pages=frozenset(one.number for one in pages), last_page=last)


def _is_whole(pages: list[Page]) -> bool:
    return are_all_pages([Extent(pages=frozenset([one.number]), last_page=one.last_number) for one in pages])


def _is_in_order(starts: list[datetime]) -> bool:
    return starts in (sorted(starts), sorted(starts, reverse=True))


def _warning(starts: list[datetime] | None) -> str:
    covered = f"only {min(starts):%Y-%m-%d %H:%M:%S} to {max(starts):%Y-%m-%d %H:%M:%S} UTC" if starts else "no time"
    return Message(
        f"this is only part of LiteLLM's log, as there are more pages. Its calls count, but it covers {covered}.",
        Setting("sources.NAME", "Load all the pages together, or add a source of type litellm <how>."),
    )
