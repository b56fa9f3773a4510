"""Walks a provider's cost report forward, a month at a time."""

import logging
from datetime import datetime
from zoneinfo import ZoneInfo

from ingest.files.options import ReadOptions
from ingest.remote.feed import PullOptions, Rounds
from ingest.remote.source import Check, digest_of
from ingest.sources.cost_reports.reports import charged
from ingest.sources.databases.rows import typed_rows
from models.core import days
from models.core.days import DAY, month_of
from models.core.errors import Refused
from models.core.home import Home
from models.core.settings import Settings
from models.core.settings.sources import Source
from models.operations.current import open_snapshot
from models.reports import pulls
from models.statements import months
from models.warehouse.batch import Batch

SETTLING = DAY
"""How long after its end a month counts as finished. Part of a month would pass for its whole invoice."""
log = logging.getLogger("goodspend")


class CostReportFeed:
    is_ordered = True

    def __init__(self, name: str, home: Home, settings: Settings) -> None:
        self.name, self.source, self.home, self.settings = name, settings.sources[name], home, settings
        self.warnings: list[str] = []
        own = self.source.type, _item(self.source).lower()
        for other_name, other in settings.sources.items():
            if other_name != name and (other.type, _item(other).lower()) == own:
                raise Refused(
                    f"{home.settings_file}: the invoices of [sources.{name}] and [sources.{other_name}] would replace "
                    "each other. If they are two accounts, give each its own item; else remove one."
                )

    def probe(self) -> list[Check]:
        today = datetime.combine(days.now(), datetime.min.time())
        totals = charged(self.source, today - 7 * DAY, today, self.warnings)
        if not totals:
            return [
                Check("missing", "Nothing was charged in the last 7 days. Check that the key is the right account's.")
            ]
        amounts = " and ".join(f"{amount:,.2f} {currency}" for currency, amount in totals.items())
        return [Check("found", f"{amounts} in the last 7 days. Each month is loaded a day after it ends.")]

    def rounds(self, options: PullOptions) -> Rounds:
        batches: list[Batch] = []
        try:
            for month in self._months(options):
                batches += self._invoice(month)
        except Refused:
            yield pulls.changed(open_snapshot(self.home), batches)  # the months before the failure are complete
            raise
        yield pulls.changed(open_snapshot(self.home), batches)

    def _months(self, options: PullOptions) -> list[str]:
        """Whole months, whichever of their days were asked for. The last one stored is read again."""
        last = months.before(month_of(days.now() - SETTLING))
        if options.last_day:
            last = min(last, month_of(options.last_day))
        position = pulls.position(open_snapshot(self.home), self.name)
        first = min(month_of(position - DAY), last) if position else last
        if options.first_day and (first := month_of(options.first_day)) > last:
            log.info("%s: those days are in no finished month, and only a whole month is an invoice.", self.name)
        return sorted({*map(month_of, days.days_between(months.first_day(first), months.first_day(last)))})

    def _invoice(self, month: str) -> list[Batch]:
        name, (start, end) = f"{self.name} {month}", months.bounds(month, ZoneInfo("UTC"))
        if not (totals := charged(self.source, start, end, self.warnings)):
            self.warnings.append(f"{month}: the report is empty, so no invoice was stored or replaced.")
            return []
        key = {"month": month, "cluster": f"api:{self.source.type}", "item": _item(self.source)}
        records = [key | {"amount": f"{amount:.9f}", "currency": currency} for currency, amount in totals.items()]
        rows = typed_rows("invoices", records, name, self.settings, ReadOptions(decimal="point"), self.warnings)
        return [
            Batch("invoices", rows, name, self.name, digest_of(rows), is_pull=True, covers_from=start, covers_to=end)
        ]


def _item(source: Source) -> str:
    return (source.item or "cost report").strip()
