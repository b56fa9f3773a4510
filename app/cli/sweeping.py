from datetime import datetime
from typing import Annotated

import typer

from app.cli.options import filters_of, home_of
from models.core.errors import Refused

commands = typer.Typer()
_DAY = ["%Y-%m-%d"]


@commands.command()
def sweep(
    context: typer.Context,
    logs: Annotated[str, typer.Argument(help="A Parquet file, folder or pattern that Spark can read.")],
    first: Annotated[datetime, typer.Option("--from", formats=_DAY, metavar="DAY", help="The first day.")],
    last: Annotated[datetime, typer.Option("--to", formats=_DAY, metavar="DAY", help="The last day, included.")],
    master: Annotated[str | None, typer.Option(help="Spark's master URL; else Spark's own default.")] = None,
    tasks: Annotated[
        bool, typer.Option(help="Bring back each request that names a task, for the cost of each task.")
    ] = True,
) -> None:
    """Sweep request logs on Apache Spark, and load only the shares. For logs too large for one machine."""
    filters_of(first, last)
    try:
        from pyspark.errors import PySparkException

        from models.operations.spark import sweep as on_spark
    except ModuleNotFoundError as error:
        raise Refused(f"{error.name} is not installed. Install Goodspend with its `spark` extra.") from None
    try:
        receipts = on_spark.sweep(home_of(context), on_spark.session(master), logs, first.date(), last.date(), tasks)
    except PySparkException as error:
        cause = str(error).splitlines()[0]
        raise Refused(f"Spark stopped: {cause} Nothing was loaded. Check Java, the master and the logs.") from None
    print(*receipts, sep="\n")
