"""The dialects as SQL: from OTLP JSON Lines to one row a span, with a text column for each thing that is read."""

from collections import defaultdict
from pathlib import Path

from ingest.files.table import exactly
from ingest.sources.litellm import spans as litellm
from models.core.dialects import FIELDS, ROLES, attributes_of, dialects
from models.core.kinds import KINDS
from models.core.settings import Settings
from models.core.sql import literal

OWN_COLUMNS = tuple(dict.fromkeys(one.name for kind in ("requests", "holds") for one in KINDS[kind].columns))
"""Each may be given as the attribute `goodspend.COLUMN`, and is then the column `own_COLUMN`."""
_OF_A_SPAN_ALONE = ("operation", "engine")
_VALUE = "struct(stringValue varchar, intValue varchar, doubleValue varchar, boolValue varchar)"
_ATTRIBUTES = f"attributes struct(key varchar, value {_VALUE})[]"
_SPAN = f"""struct(traceId varchar, spanId varchar, parentSpanId varchar, name varchar, traceState varchar,
    startTimeUnixNano varchar, endTimeUnixNano varchar, status struct(code varchar), {_ATTRIBUTES})"""
_GROUPS = f"struct(resource struct({_ATTRIBUTES}), scopeSpans struct(scope struct(name varchar), spans {_SPAN}[])[])[]"


def wanted(settings: Settings) -> dict[str, set[str]]:
    """Every attribute that is read, with the keys that are read of it if it holds JSON."""
    found: dict[str, set[str]] = defaultdict(set)
    for names in (*_columns(settings).values(), litellm.ATTRIBUTES):
        for name, _, path in (one.partition("#") for one in names):
            found[name] |= {path.partition(".")[0]} - {""}
    return dict(found)


def select_spans(files: list[Path], settings: Settings) -> str:
    """`gateway` has the attributes of LiteLLM's own spans, for the rules of its log."""
    names, columns = list(wanted(settings)), _columns(settings)

    def first(attributes: list[str]) -> str:
        values = []
        for name, _, path in (one.partition("#") for one in attributes):
            value = f"found[list_position(keys, {names.index(name) + 1})]"
            values.append(f"json_extract_string(try_cast({value} as json), {literal('$.' + path)})" if path else value)
        return f"coalesce({', '.join(values)}, null::varchar)"

    roles = [
        f"when lower({first([name])}) in {literal([one.lower() for one in getattr(dialect, key)])} then '{role}'"
        for dialect in dialects(settings)
        for key, role in ROLES.items()
        if getattr(dialect, key)
        for name in dialect.operation or attributes_of("operation", settings)
    ]
    shared = [column for column in columns if column not in _OF_A_SPAN_ALONE]
    of_resource = ", ".join(f"{column}: {first(columns[column])}" for column in shared)
    of_span = [f"coalesce({first(columns[column])}, resource.{column}) as {column}" for column in shared]
    of_span += [f"{first(columns[column])} as {column}" for column in _OF_A_SPAN_ALONE]
    sources = " union all ".join(
        f"from read_json({exactly(file)}, format = 'newline_delimited', compression = 'uncompressed',"
        f" columns = {{resourceSpans: {literal(_GROUPS)}}}, hive_partitioning = false)"
        for file in files
    )
    return (
        Path(__file__)
        .with_name("flat.sql")
        .read_text(encoding="utf-8")
        .format(
            sources=sources,
            names=literal(names),
            of_resource=of_resource,
            of_span=", ".join(of_span),
            roles=" ".join(roles),
            own_model=first(columns["model"] + columns["response_model"]),
            gateway_keys=literal([names.index(name) + 1 for name in litellm.MARKS]),
            gateway_names=literal(litellm.NAMES),
        )
    )


def _columns(settings: Settings) -> dict[str, list[str]]:
    own = {f"own_{column}": [f"goodspend.{column}"] for column in OWN_COLUMNS}
    return {field: attributes_of(field, settings) for field in FIELDS} | own
