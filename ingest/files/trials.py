"""A benchmark runs one task several times. Read as updates of one task, only the last trial would count."""

import shlex
from collections.abc import Sequence

from ingest.files.headers import Field
from ingest.files.options import ReadOptions
from ingest.files.reading import select_from
from ingest.files.table import header_key
from models.core.errors import Flag, Refused
from models.warehouse.batch import Batch

LIKELY_NAMES = (
    "trial_id trial_name trial_index trial_number epoch seed repetition repeat rollout run run_id sample_index"
)


def reject_unnamed_trials(batch: Batch, headers: Sequence[str], fields: Sequence[Field], options: ReadOptions) -> None:
    """Asks where tasks repeat, and only a column that is not read tells the rows apart."""
    names, used = {field.name for field in fields}, {field.position for field in fields}
    likely = {*map(header_key, LIKELY_NAMES.split())}
    unused = [header for at, header in enumerate(headers) if at not in used and header_key(header) in likely]
    if not unused or "task_id" not in names or "trial" in {*names, *options.map}:
        return
    key = ", ".join(sorted(names & {"service", "task_id", "attempt", "grader"}))
    repeats = f"where task_id is not null group by {key} having count(*) > 1 order by task_id limit 1"
    for row in select_from(batch.rows, "task_id, count(*) as rows", repeats):
        column = shlex.quote(unused[0])
        raise Refused(
            f"{batch.name} has {row['rows']} rows for the task {row['task_id']!r}, and a column {unused[0]!r}.",
            Flag(f"map trial={column}", "If they are independent trials, count each <how>."),
            Flag(f"map attempt={column}", "If they are retries, count the task once <how>."),
            Flag("map trial=", "If each replaces the one before, keep the last <how>."),
        )
