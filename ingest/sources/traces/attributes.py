"""The dialects as SQL: from OTLP JSON Lines to one row per span, with a text column for each thing that is read."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from pathlib import Path

from ingest.files.table import path_literal
from ingest.sources.litellm import spans as litellm
from models.core.dialects import FIELDS, ROLES, attributes_of, dialects
from models.core.kinds import KINDS
from models.core.settings import Settings
from models.core.sql import Connection, filled, literal

OWN_COLUMNS = tuple(dict.fromkeys(one.name for kind in ("requests", "holds") for one in KINDS[kind].columns))
"""Each may be given as the attribute `goodspend.COLUMN`, and is then the column `own_COLUMN`."""
_SPAN_ONLY_FIELDS = ("operation", "engine", "evaluation")
_SCRATCH_OPTIONS = "use_tmp_file false, row_group_size 30720, dictionary_size_limit 1000, write_bloom_filter false"
_VALUE = "struct(stringValue varchar, intValue varchar, doubleValue varchar, boolValue varchar)"
_ATTRIBUTES = f"attributes struct(key varchar, value {_VALUE})[]"
_SPAN = f"""struct(traceId varchar, spanId varchar, parentSpanId varchar, name varchar, traceState varchar,
    startTimeUnixNano varchar, endTimeUnixNano varchar, status struct(code varchar), {_ATTRIBUTES})"""
_GROUPS = f"struct(resource struct({_ATTRIBUTES}), scopeSpans struct(scope struct(name varchar), spans {_SPAN}[])[])[]"


def wanted(settings: Settings) -> dict[str, set[str]]:
    """Every attribute that is read, with the keys to read if it holds JSON. LiteLLM's marks come first."""
    found: dict[str, set[str]] = defaultdict(set)
    for names in (litellm.ATTRIBUTES, *_columns(settings).values()):
        for name, _, path in (one.partition("#") for one in names):
            found[name] |= {path.partition(".")[0]} - {""}
    return dict(found)


def create_flat(con: Connection, files: list[Path], scratch: Path, own: Mapping[str, str], settings: Settings) -> None:
    """The view `flat`, over a copy in `scratch`. `own` stands for an attribute `goodspend.COLUMN` on every span."""
    names = list(wanted(settings))
    sources = " union all ".join(
        f"from read_json({path_literal(file)}, format = 'newline_delimited', compression = 'uncompressed',"
        f" columns = {{resourceSpans: {literal(_GROUPS)}}}, auto_detect = false, records = true,"
        " hive_partitioning = false)"
        for file in files
    )
    unnested = Path(__file__).with_name("unnested.sql").read_text(encoding="utf-8")
    parameters = {"names": names, "gateway_names": litellm.NAMES, "gateway_marks": len(litellm.MARKS)}
    con.execute(f"create view export_requests as {sources}")
    con.execute(f"copy ({filled(unnested, parameters)}) to {literal(scratch)} ({_SCRATCH_OPTIONS})")
    source = f"read_parquet({literal(scratch)}, file_row_number = true)"
    present = {key for (key,) in con.execute(f"select distinct unnest(keys) from {source}").fetchall()}
    con.execute(f"create view flat as select *, {_select_columns(names, present, own, settings)} from {source}")


def _select_columns(names: list[str], present: set[int], own: Mapping[str, str], settings: Settings) -> str:
    """Only the attributes that some span has are looked for, which is a small part of all that are known."""
    columns = _columns(settings)

    def first(attributes: list[str], with_resource: bool = False) -> str:
        values = []
        for sign, (name, _, path) in product((1, -1)[: 1 + with_resource], [one.partition("#") for one in attributes]):
            if (key := sign * (names.index(name) + 1)) in present:
                value = f"found[list_position(keys, {key})]"
                values.append(f"try_cast({value} as json) ->> {literal('$.' + path)}" if path else value)
        return f"coalesce({', '.join([*values, 'null::varchar'])})"

    roles = [
        f"when list_contains({literal([one.lower() for one in operations])}, lower({first([name])})) then '{role}'"
        for dialect in dialects(settings)
        for key, role in ROLES.items()
        if (operations := getattr(dialect, key))
        for name in dialect.operation or columns["operation"]
    ]
    selected = {column: first(listed, column not in _SPAN_ONLY_FIELDS) for column, listed in columns.items()}
    selected |= {f"own_{column}": literal(value) for column, value in own.items()}
    selected["marked_role"] = f"case {' '.join(roles)} end"
    selected["names_model"] = f"{first(columns['model'] + columns['response_model'])} is not null"
    return ", ".join(f"{value} as {column}" for column, value in selected.items())


def _columns(settings: Settings) -> dict[str, list[str]]:
    own = {f"own_{column}": [f"goodspend.{column}"] for column in OWN_COLUMNS}
    return {field: attributes_of(field, settings) for field in FIELDS} | own
