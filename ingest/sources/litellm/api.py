"""LiteLLM's spend log through `/spend/logs/v2`."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from ingest.remote.http import Client, HttpError, Parameters
from ingest.remote.source import HourRange
from ingest.sources.litellm.calls import start_time
from models.core import days
from models.core.errors import Refused
from models.core.settings.sources import Endpoint

PATH = "/spend/logs/v2"
PAGE_SIZE, OLDER_PAGE_SIZE = 1000, 100
_EARLIEST = datetime(2020, 1, 1)


class ApiLog:
    def __init__(self, endpoint: Endpoint) -> None:
        self._client, self._page_size = Client(endpoint), PAGE_SIZE
        self._url = self._client.address + PATH

    def begins_before(self, moment: datetime) -> bool:
        return bool(next(self._pages(HourRange(_EARLIEST, moment), "asc", 1)))

    def is_partial(self) -> bool:
        """Only an admin may ask for the log of a team that they are not in. Any other key sees its own rows."""
        day = _text(_EARLIEST)
        try:
            self._client.get(PATH, {"start_date": day, "end_date": day, "team_id": "goodspend-probe", "page_size": "1"})
        except HttpError as error:
            return error.status == 403
        return False

    def during(self, hour: HourRange) -> Iterator[Mapping[str, Any]]:
        seen = set()
        for rows in self._pages(hour, "asc"):
            for row in rows:
                start = start_time(row)
                if start and not hour.start <= start <= hour.end:
                    raise Refused(
                        f"{self._url} gave a call from outside the hour asked for. Check any proxy in front of it."
                    )
                # The API includes the end, and a page may repeat calls of the one before.
                if start != hour.end and row.get("request_id") not in seen:
                    seen.add(row.get("request_id"))
                    yield row

    def newest(self, count: int) -> Iterator[Mapping[str, Any]]:
        return iter(next(self._pages(HourRange(_EARLIEST, days.now()), "desc"))[:count])

    def _pages(self, period: HourRange, order: str, size: int | None = None) -> Iterator[list[Any]]:
        asked = {"start_date": _text(period.start), "end_date": _text(period.end), "sort_order": order, "page": "1"}
        try:
            for page in self._client.pages(PATH, asked | {"page_size": str(size or self._page_size)}, _next_page):
                rows = page.get("data") if isinstance(page, dict) else None
                if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
                    raise Refused(f"{self._url} did not answer with LiteLLM's spend log. Check the url.")
                yield rows
        except HttpError as error:
            if error.status != 422 or size or self._page_size == OLDER_PAGE_SIZE:
                raise
            self._page_size = OLDER_PAGE_SIZE  # the most that earlier releases allow
            yield from self._pages(period, order)


def _next_page(page: Mapping[str, Any], asked: Parameters) -> Parameters | None:
    """Only a short page shows the end, since `total` and `total_pages` stop at 10,000 calls."""
    rows = page["data"]
    if len(rows) < int(page.get("page_size") or str(asked["page_size"])):
        return None
    first, last = start_time(rows[0]), start_time(rows[-1])
    # Going on from the last call's second spares the database deep offsets, and loses no call that shares its time.
    if first and last and first < last and _text(last) > str(asked["start_date"]):
        return {**asked, "start_date": _text(last), "page": "1"}
    return {**asked, "page": str(int(str(asked["page"])) + 1)}


def _text(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S}"
