"""`prices`: lists the GPUs whose price nobody set, and saves the answers as rates."""

from decimal import Decimal, InvalidOperation
from typing import Annotated, Any

import typer

from app.cli.declaration import command, snapshot_of
from app.cli.output import note
from app.reports.declaration import Result
from app.reports.parameters import Param
from models.core.errors import Command, InvalidParameter, Refused
from models.core.home import Home

commands = typer.Typer()
_COLUMNS = ("cluster", "gpu_model", "opencost_price", "currency", "first_day", "last_day")


@command(commands)
def prices(
    home: Home,
    pairs: Annotated[
        list[str] | None,
        Param("A whole card's hourly price. Repeatable.", "MODEL=PRICE", "set"),
    ] = None,
    confirm: Annotated[bool, Param("Accept OpenCost's price for the rest.")] = False,
    cluster: Annotated[str | None, Param("Only this cluster.", "NAME")] = None,
) -> Result[Any]:
    """List or price GPUs that have OpenCost's placeholder price.

    The prices are saved as rates.
    """
    from fnmatch import fnmatchcase

    from ingest.files.records import from_records
    from models.core.filters import Filters
    from models.operations import writer
    from models.reports.prices.unset import rate_for, unset_prices

    snapshot, filters = snapshot_of(home), Filters(clusters=(cluster,) if cluster else ())
    unset = unset_prices(snapshot, filters)
    answers: dict[int, Decimal | None] = dict.fromkeys(range(len(unset))) if confirm else {}
    # The longest pattern is applied last, so that it wins.
    for pattern, price in sorted(map(_parse, pairs or ()), key=lambda one: len(one[0])):
        fitting = [at for at, row in enumerate(unset) if fnmatchcase((row["gpu_model"] or "").lower(), pattern.lower())]
        if not fitting:
            raise Refused(
                f"{pattern} matches no unpriced GPU model, so nothing was saved.",
                Command("prices", "List them <how>."),
                Command("load rates FILE", "To change a price that is set, load a rate <how>."),
            )
        answers |= dict.fromkeys(fitting, price)
    if answers:
        rates = [rate_for(unset[at], price) for at, price in sorted(answers.items())]
        [receipt] = writer.load(home, [from_records("rates", rates, name="typed in", settings=snapshot.settings)])
        note("\n".join([str(receipt), *receipt.warnings]))
        unset = unset_prices(snapshot_of(home), filters)
    rows = [{name: value for name, value in row.items() if name in _COLUMNS} for row in unset]
    advice = "Give each a price with --set MODEL=PRICE, or accept OpenCost's with --confirm."
    return Result(rows, _COLUMNS, [advice if unset else "No price is missing."], if_empty="")


def _parse(pair: str) -> tuple[str, Decimal]:
    pattern, _, text = pair.rpartition("=")
    try:
        if pattern.strip() and 0 <= (price := Decimal(text)) < 10**9:
            return pattern.strip(), price
    except InvalidOperation:
        pass
    raise InvalidParameter("set", f"{pair!r} is not a model and a price, such as NVIDIA-L4=0.40.")
