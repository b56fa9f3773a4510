from functools import cache

_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "KRW": "₩"}


def symbol_of(code: str) -> str:
    return _SYMBOLS.get(code, f"{code}\N{NO-BREAK SPACE}")


@cache
def currency_codes() -> frozenset[str]:
    """ISO 4217's."""
    from iso4217 import Currency  # it parses its table on import, which most commands can do without

    return frozenset(currency.code for currency in Currency)
