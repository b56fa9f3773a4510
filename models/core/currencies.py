from functools import cache


@cache
def currency_codes() -> frozenset[str]:
    """ISO 4217's."""
    from iso4217 import Currency  # it parses its table on import, which most commands can do without

    return frozenset(currency.code for currency in Currency)
