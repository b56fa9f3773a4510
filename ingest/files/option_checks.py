"""Refuses a load option that can have no effect on its file, since the user expects it to have one."""

from collections.abc import Collection, Mapping, Sequence

from ingest.files.headers import Field
from ingest.files.input_file import InputFile
from ingest.files.options import ReadOptions
from ingest.files.table import header_key
from ingest.files.words import choices_of
from models.core.errors import Refused
from models.core.kinds import KINDS
from models.core.settings import name_key
from models.core.sql import Connection, literal

_FLAGS = {"values": "value", "first_day": "from", "last_day": "to"}
VALUE_OPTIONS = ("values", "timezone", "dates", "decimal", "repeated_hour")
"""Those that say how cells are read."""


def reject_unused_options(
    file: InputFile, kind: str, options: ReadOptions, recognised_as: str | None, unused: Collection[str] = ()
) -> None:
    """For a file that has been read. `unused` are the options that its format's reader does not take."""
    reasons = {"score": "it has no scorers to choose from"}
    if recognised_as:
        reasons |= dict.fromkeys(("map", *unused), f"it is recognised as {recognised_as}, which has a fixed format")
    if file.head or not (file.table and file.table.sheet):
        reasons["sheet"] = "it is not a workbook"
    if not file.head:
        reasons["encoding"] = "it is not a text file"
    if all(column.type != "time" for column in KINDS[kind].columns):
        reasons |= dict.fromkeys(("timezone", "repeated_hour"), f"{kind} have no times of day")
    if kind not in ("requests", "outcomes", "holds", "metrics") and not (kind == "rates" and recognised_as):
        reasons |= dict.fromkeys(("first_day", "last_day"), f"{kind} cover only the time in their own rows")
    for option, reason in reasons.items():
        if getattr(options, option) and option not in file.used_options:
            flag = _FLAGS.get(option, option).replace("_", "-")
            raise Refused(f"{file.name}: the option '{flag}' would have no effect, as {reason}. Leave it out.")
    for column in (ours for ours, theirs in options.map.items() if theirs):
        if header_key(column) in map(header_key, options.set):
            raise Refused(f"{file.name}: {column} is both mapped and set to one value. Leave one of them out.")


def reject_unused_values(
    con: Connection,
    rows: str,
    fields: Sequence[Field],
    meanings: Mapping[str, Mapping[str, str]],
    values: Mapping[str, str],
    name: str,
) -> None:
    """A word may be absent from this month's file, but not be found only in columns where it has no meaning."""
    read, words = [one for one in fields if one.position is not None], literal([*map(name_key, values)])
    cells = [f"lower(trim(c{one.position}))" for one in read]
    lists = ", ".join(f"list(distinct {cell}) filter (where {cell} in {words})" for cell in cells)
    lists_found = con.execute(f"select {lists} from {rows}").fetchall()[0] if read else ()
    found = [(word, one.name) for one, some in zip(read, lists_found, strict=True) for word in some or ()]
    applied = {word for word, column in found if word in meanings[column]}
    choices = {choice for one in fields for choice in choices_of(one.column)}
    for theirs, ours in values.items():
        word = name_key(theirs)
        columns = [column for one, column in found if one == word]
        # Where other verdicts are translated, the 2 of 2=error may well be an attempt's number too.
        is_misplaced = columns and word not in applied and not (applied and name_key(ours) in choices)
        if is_misplaced or not any(word in own for own in meanings.values()):
            raise Refused(
                f"{name}: {columns[0] if columns else 'the value'} {theirs[:60]!r} cannot be read as {ours[:60]!r}. "
                "Only fixed choices, such as verdicts, and services, teams, clusters and task types can be translated. "
                "Map the column to one of those, or correct the file."
            )
