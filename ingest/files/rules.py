"""Builds the SQL that types cells and validates rows."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta

from ingest.files import limits
from ingest.files.headers import Field
from ingest.files.words import blanks_of, choices_of
from models.core.currencies import currency_codes
from models.core.days import now
from models.core.kinds import Kind
from models.core.settings.limits import Limits
from models.core.sql import literal

SQL_TYPES = {
    "text": "varchar",
    "month": "varchar",
    "day": "date",
    "time": "timestamp",
    "number": "double",
    "integer": "bigint",
    "money": "decimal(28, 9)",
    "boolean": "boolean",
}
STOP = "error('needs a second pass')"
NUMERIC = ("number", "integer", "money")
_PAST_TIMES = ("start", "end", "time", "started_at", "finished_at", "recorded_at", "tested_at")
_INTERVALS = (("start", "end"), ("started_at", "finished_at"), ("earliest_start", "deadline"))


def text_of(field: Field) -> str:
    """The name under which a row keeps the field's `cell`."""
    return f"{field.name}_text"


def cell(field: Field, meanings: Mapping[str, str]) -> str:
    """The field's text from a row of `c0`, `c1`..., or null if there is nothing in it."""
    raw = f"c{field.position}" if field.constant is None else literal(field.constant)
    blanks = [blank for blank in ("", *blanks_of(field.column)) if blank.lower() not in meanings or not blank]
    is_blank = f"list_contains({literal(blanks)}, {{}})".format
    if field.column.type == "text":  # the usual cell is looked at once
        text = f"""case when {raw} is null then null when is_clean({raw}) and not {is_blank(raw)} then {raw}
            when not {is_blank(f"cleaned({raw})")} then cleaned({raw}) end"""
    else:
        text = f"case when starts_with_digit({raw}) or not {is_blank(raw)} then {raw} end"
    return f"coalesce({text}, {literal(meanings[''])})" if "" in meanings else text


def parsed(field: Field, meanings: Mapping[str, str], *, is_local: bool, point_may_group: bool) -> str:
    """The field's typed value, or null if DuckDB cannot parse it."""
    type_, text = field.column.type, text_of(field)
    if meanings:
        pairs = ", ".join(f"{literal(word)}: {literal(meaning)}" for word, meaning in meanings.items())
        meaning = f"map {{{pairs}}}[lower({text})]"
        if not (choices := choices_of(field.column)):
            return f"coalesce({meaning}, {text})"
        kept = ", ".join(literal(choice) for choice in choices if meanings.get(choice) == choice) or "null"
        return f"(case when {text} in ({kept}) then {text} else {meaning} end)::{SQL_TYPES[type_]}"
    if type_ == "time":
        wall = f"from_local(wall_time({text}))" if is_local else f"wall_time({text})"
        return f"coalesce(utc_time({text}), {wall}, zoned_time({text}))"
    if type_ == "month":
        return rf"case when regexp_full_match({text}, '20\d\d-(0[1-9]|1[0-2])') then {text} end"
    if type_ == "day":
        return rf"case when regexp_full_match({text}, '20\d\d-\d\d-\d\d') then try_cast({text} as date) end"
    if type_ not in NUMERIC:
        return text
    number = f"try_cast({text} as {SQL_TYPES['money' if type_ == 'money' else 'number']})"
    if field.name == "le":  # a histogram's last bucket is infinite
        return f"nullif({number}, 'nan'::double)"
    if field.unit.scale != 1:
        number = f"round({number} * {field.unit.scale:f}, 9)"
    if type_ == "integer":
        return f"whole({text}, {number})"
    number = number if type_ == "money" else f"finite({number})"
    return f"case when not may_be_grouped({text}) then {number} end" if point_may_group else number


def sample(field: Field, text: str) -> str:
    """The value that stands for all those in this text's format, or null if there is none. See `samples.sql`."""
    if field.column.type == "time":
        return f"time_sample({text})"
    return f"number_sample({text})" if field.column.type in NUMERIC and field.unit.scale == 1 else "null"


def format_key(field: Field, value: str, or_stop: bool) -> str:
    """What Python must see of a cell to learn the file's conventions. `value` is the cell as DuckDB parses it."""
    text = text_of(field)
    unparsed = f"coalesce({sample(field, text)}, {STOP if or_stop else text})"
    shows_point = f"contains({text}, '.')" if field.column.type in NUMERIC else "false"
    return f"case when {text} is not null and ({value}) is null then {unparsed} when {shows_point} then '+0.0' end"


def by_sample(field: Field, meanings: Mapping[str, str], is_local: bool) -> str:
    """The field's typed value, from the meaning of its sample. An enum finds that without a join, which may reorder."""
    text = text_of(field)
    position = f"enum_code(try_cast({sample(field, text)} as {field.name}_samples)) + 1"
    if field.column.type == "time":
        return f"like_time({text}, ({literal([*meanings.values()])}::timestamp[])[{position}], {is_local})"
    marks = ["point" if _reads_by_point(one, meaning) else "comma" for one, meaning in meanings.items()]
    return f"like_number({text}, {literal(marks)}[{position}])::{SQL_TYPES[field.column.type]}"


def _reads_by_point(sample: str, meaning: str) -> bool:
    return sample.count(".") < 2 and float(sample.replace(",", "")) == float(meaning)


def row_checks(kind: Kind, fields: Sequence[Field]) -> Iterator[tuple[str, str]]:
    """Each check on a typed row: the condition under which it fails, and the reason."""
    names = {field.name for field in fields}
    for field in fields:
        column, value = field.column, f'"{field.name}"'
        if column.required:
            yield f"{value} is null", f"{field.name} is empty; fill it in, or give one value for every row"
        if column.at_least is not None:
            yield f"{value} < {column.at_least}", f"{field.name} must be at least {column.at_least:g}"
        if column.above is not None:
            yield f"{value} <= {column.above}", f"{field.name} must be more than {column.above:g}"
        if column.type == "number" and field.name not in ("value", "le"):
            yield f"abs({value}) >= 1e15", f"{field.name} is too large to be real"
        if column.type == "integer":  # so that sums stay within 64 bits
            yield f"abs({value}) >= 1e12", f"{field.name} is too large to be real"
        if column.type == "text" and not column.choices:
            limit = limits.STORED_CHARACTERS
            too_long = f"case when strlen({value}) > {limit} then length({value}) > {limit} end"
            yield too_long, f"{field.name} is longer than the limit of {limit:,} characters"
        if field.name.endswith("_id"):
            rounded = rf"case when {value} like '_._%E+__' then regexp_full_match({value}, '\d\.\d+E\+\d\d') end"
            yield rounded, f"{field.name} was rounded by a spreadsheet (1.2E+17); export it again as text"
        if field.name == "currency":
            yield (
                f"not list_contains({literal(sorted(currency_codes()))}, upper({value}))",
                "currency is unknown; write its ISO 4217 code, such as USD, EUR or JPY",
            )
    for group in kind.one_of:
        empty = " and ".join(f'"{name}" is null' for name in group if name in names)
        yield empty or "true", f"{' or '.join(group)} is needed, and is empty"
    for start, end in (pair for pair in _INTERVALS if names.issuperset(pair)):
        yield f'"{end}" < "{start}"', f"{end} is before {start}; check the two columns and their time zones"
    if names >= {"count", "task_id"}:
        yield (
            "count <> 1 and task_id is not null",
            "a row is either one task_id or a count of tasks; empty one of them",
        )
    yield from _kind_checks(kind, names)
    if kind.name == "invoices":
        for name in sorted(names & {"cluster", "item"}):
            total = f"regexp_full_match(lower({name}), '(grand |sub-?)?totals?:?')"
            yield (
                total,
                "it looks like a total of other rows, which would count twice; remove it or rename it",
            )


def implausible_times(kind: Kind, fields: Sequence[Field], allowed: Limits) -> Iterator[tuple[str, str]]:
    """Like `row_checks`, for mistyped times, which would move much money."""
    longer = 'epoch_us("end") - epoch_us(start) > {} * 86400e6'.format
    if kind.name == "requests":
        days = allowed.request_days
        yield longer(days), f"end is over {days} days after start; check both, or raise request_days under [limits]"
    elif kind.name == "holds":
        yield longer(366), "end is more than a year after start"
    # To the minute, so that a prepared query can be reused.
    latest = literal(now().replace(second=0, microsecond=0) + timedelta(allowed.days_ahead, minutes=1))
    for name in (field.name for field in fields if field.name in _PAST_TIMES and kind.name != "changes"):
        ahead = f"{name} is over {allowed.days_ahead} days ahead; check its year, or raise days_ahead under [limits]"
        yield f'"{name}" > {latest}', ahead


def _kind_checks(kind: Kind, names: set[str]) -> Iterator[tuple[str, str]]:
    values = {
        one.name: f'"{one.name}"' if one.name in names else f"null::{SQL_TYPES[one.type]}" for one in kind.columns
    }
    for rule in kind.rules:
        yield rule.is_broken.format_map(values), rule.reason
    if kind.clash:
        texts = {name: f"lower({value}::varchar)" for name, value in values.items()}
        key = ", ".join(texts[name] for name in kind.key)
        yield f"count(distinct [{', '.join(texts.values())}]) over (partition by {key}) > 1", kind.clash


def stored(fields: Sequence[Field]) -> str:
    """The columns as they go to the warehouse."""
    names = [field.name for field in fields]
    unscored = "case when score is null then 'pending' end" if "score" in names else "'pending'"
    return ", ".join(
        f"coalesce(verdict, {unscored}) as verdict" if name == "verdict" else f'"{name}"' for name in names
    )
