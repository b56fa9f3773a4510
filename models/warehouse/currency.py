"""Records the currency that money was loaded in, so that changing the setting never relabels it."""

from models.core.errors import Refused
from models.core.settings import Settings
from models.core.sql import Connection

_MONEY_KINDS = ["allocations", "assets", "invoices", "rates", "tariffs", "requests"]
_ROWS_WITH_MONEY = {"invoices": "true", "rates": "true", "tariffs": "true", "requests": "cost is not null"}


def record_currency(con: Connection, settings: Settings, kind: str, load_id: int) -> None:
    """A new file is in today's currency unless it says otherwise, whatever older ones were in."""
    _fill_in(con, settings)
    if settings.currency != settings.stored_currency and (has_money := _ROWS_WITH_MONEY.get(kind)):
        con.execute(
            f"update raw.{kind} set currency = ? where load_id = ? and currency is null and {has_money}",
            [settings.currency, load_id],
        )


def check_currency(con: Connection, settings: Settings) -> None:
    """Only the user knows whether the old setting was a mistake or the stored amounts need converting."""
    _fill_in(con, settings)
    if settings.original_currency:
        return
    others = "select min(currency) from raw.loads where undone_at is null and list_contains(?, kind) and currency <> ?"
    [(old,)] = con.execute(others, [_MONEY_KINDS, new := settings.currency]).fetchall()
    if old:
        raise Refused(
            f"The currency is now {new}, but the stored amounts were loaded as {old}. To convert them, set "
            f'original_currency = "{old}" and load an exchange rate from {old} into {new}. If they were in {new} '
            f'all along, set original_currency = "{new}". Or set currency = "{old}" again.'
        )


def _fill_in(con: Connection, settings: Settings) -> None:
    con.execute("update raw.loads set currency = ? where currency is null", [settings.stored_currency])
