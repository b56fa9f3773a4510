"""Checks on money as it is stored: nothing in another currency goes unconverted, and no invoice counts twice."""

from datetime import date
from decimal import Decimal

from models.core import sql
from models.core.errors import Command, Flag, Message, Refused
from models.core.settings import Settings
from models.core.sql import Connection

UNDATED = date(2020, 1, 1)
"""The first day of a price list that gives none."""
_ITEMS_NAMED = 3


def require_exchange_rates(con: Connection, settings: Settings, kinds: set[str], since_load: int = 0) -> None:
    """`kinds` are those of the loads from `since_load` on."""
    if kinds.isdisjoint({"invoices", "rates", "tariffs", "exchange_rates", "requests", "allocations"}):
        return
    for lack in sql.rows(
        con,
        "warehouse/unconverted",
        currency=settings.currency,
        timezone=settings.timezone,
        clusters=list(settings.cluster_currencies),
        currencies=list(settings.cluster_currencies.values()),
        since_load=since_load,
        has_rates=not kinds.isdisjoint({"rates", "tariffs", "exchange_rates"}),
    ):
        when = f" for {lack['day']:%Y-%m} or an earlier month" if lack["day"].year < 9999 else ""
        raise Refused(
            f"Money in {lack['currency']} would have no exchange rate into {settings.currency}{when}, so nothing "
            "was changed.",
            Command("load exchange_rates FILE", "First load one (month, currency and rate) <how>."),
        )


def require_dated_prices(con: Connection, load_id: int, name: str) -> None:
    """A newer price list without a date would restate every past call."""
    for one in sql.rows(con, "warehouse/repriced_models", load_id=load_id, undated=UNDATED):
        raise Refused(
            f"{name} has no dates, and would change the price of {one['model']} for all past calls.",
            Flag("from", "Give the day on which its prices began <how>."),
            Flag("replace", "If the stored prices were always wrong, replace them <how>."),
        )


def replaced_invoices(con: Connection, load_id: int, name: str) -> list[str]:
    replaced = (one for one in sql.rows(con, "ledger/catalog/replaced_invoices") if one["load_id"] == load_id)
    found = sorted(replaced, key=lambda one: -abs(one["old_amount"]))
    items = [
        f"{', '.join(filter(None, (one['month'], one['cluster'], one['item'])))}: "
        f"{_money(one['old_amount'], one['old_currency'])} of load {one['old_load_id']} ({one['old_name']}) "
        f"becomes {_money(one['amount'], one['currency'])}"
        for one in found[:_ITEMS_NAMED]
    ]
    more = f"; and {len(found) - _ITEMS_NAMED:,} more" if found[_ITEMS_NAMED:] else ""
    warning = Message(
        f"{name} replaces what was invoiced, and does not add to it. {'; '.join(items)}{more}.",
        Flag("add", "If both should count, undo this load and load it again <how>."),
    )
    return [warning] if items else []


def _money(amount: Decimal, currency: str | None) -> str:
    return f"{amount:,.2f} {currency or ''}".strip()


def respelled_invoices(con: Connection, load_id: int, name: str) -> list[str]:
    return [
        f"{name}: {one['amount'].normalize():,f} for {one['month']} appears under {len(one['spellings'])} "
        f"spellings of one cluster and item ({'; '.join(one['spellings'])}), and counts once. "
        "If they are separate charges, spell them the same or give each its own item, and load the file again."
        for one in sql.rows(con, "warehouse/respelled_invoices", load_id=load_id)
    ]
