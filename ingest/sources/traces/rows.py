"""From traces to checked rows of raw.spans, or to records of holds."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, timedelta
from pathlib import Path

import duckdb

from ingest.files import limits
from ingest.files.batches import batch_of, digest_of
from ingest.files.documents import numbered_lines
from ingest.files.input_file import InputFile
from ingest.files.options import ReadOptions
from ingest.files.reading import Extent, ReadResult
from ingest.files.scratch import scratch_file
from ingest.files.workspace import workspace, write_parquet
from ingest.sources.providers import provider_of_span
from ingest.sources.traces.attributes import OWN_COLUMNS, create_flat
from ingest.sources.traces.documents import bad_shape, lines_of, title_of
from ingest.sources.traces.gateway import count_lost_calls, create_gateway_calls
from models.core import sql
from models.core.currencies import currency_codes
from models.core.days import now
from models.core.errors import Flag, Message, Refused
from models.core.kinds import KINDS
from models.core.settings import Settings
from models.core.sql import Connection, literal
from models.core.sql.setting_tables import select_rows

_PLACE = ("pod", "namespace", "cluster", "workload")
_TRACE_COLUMNS = ("team", "service", "task_id", "session_id", "customer")
_LOST = (
    "LiteLLM traced calls without their model or tokens ({:,}), which were left out. "
    "Set USE_OTEL_LITELLM_REQUEST_SPAN=true where it runs. "
    "Until then, the file's calls count, but cannot show when a workload was idle."
)
_NO_POD = Message(
    "the engine's spans do not say where they ran. Add k8s.pod.name to its OTEL_RESOURCE_ATTRIBUTES.",
    Flag("set pod=NAME", "Or name the pod <how>."),
)
_CUT = "the last line is cut off, as it is still being written. It was left out."
_NO_CALLS = "none of its spans records a model call. They count once the rest of their traces is loaded."


def read_file(file: InputFile, options: ReadOptions, settings: Settings) -> ReadResult:
    """The batch's kind is `requests`, and its rows are spans."""
    name, lines = file.name, lines_of(file, settings)
    digest = _with_settings(digest_of(file.path, options, settings), settings)
    with _flattened(lines.files, name, settings, options) as con:
        warnings = _create_typed(con, settings)
        kept = _kept(options, name)
        good, rows = write_parquet(con, f"select * exclude (row, reason) from typed where reason is null and {kept}")
        batch = replace(batch_of("requests", good, name, digest, options, settings), holds_spans=True)
        reading = ReadResult(batch, rows, place="span", warnings=warnings + _warnings(con, good) if rows else [])
        if con.execute("select count(*) from flat").fetchall()[0][0] > rows:
            bad = 'select row, reason, trace_id, span_id, start, "end" from typed where reason is not null order by row'
            reading.bad_file, reading.bad = write_parquet(con, bad)
        if lost := count_lost_calls(con):
            reading.limit_to(Extent(_LOST.format(lost)))
    if not (reading.rows or reading.bad):
        raise Refused(f"{name} is from {title_of(file)}, but holds no spans. Check what is exported.")
    reading.notes = [f"recognised as traces from {title_of(file)}. Each row is a span."]
    reading.warnings = [*reading.warnings, *[_CUT] * lines.is_cut]
    return reading


def span_records(file: Path, name: str, settings: Settings) -> list[dict[str, str]]:
    """Every span in order, with its non-empty cells as text. A bad one has a `reason`."""
    with _flattened([file], name, settings, ReadOptions()) as con:
        _create_typed(con, settings)
        rows = sql.fetch(con.execute("select columns(* exclude (row))::varchar from typed order by row"))
    return [{name: cell for name, cell in row.items() if cell} for row in rows]


def records(file: InputFile, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    """Holds: the spans with `goodspend.kind`, and those in which vLLM loads its model."""
    if (lines := lines_of(file, settings)).is_cut:
        file.warn(_CUT)
    with _flattened(lines.files, file.name, settings, ReadOptions()) as con:
        spans = sql.fetch(con.execute("from flat where own_kind is not null or name = 'Overall Loading'"))
    if not spans:
        raise Refused(
            f"{file.name} holds traces, but no hold: a span with the attribute goodspend.kind, or vLLM's "
            "Overall Loading. Check which spans are exported."
        )
    for span in spans:
        record = {"hold_id": f"{span['trace_id']}-{span['span_id']}"}
        record |= {end: span[end] and span[end].replace(tzinfo=UTC) for end in ("start", "end")}
        if span["own_kind"]:
            own = {column.name: span[f"own_{column.name}"] for column in KINDS["holds"].columns}
            yield record | {column: value for column, value in own.items() if value is not None}
        else:
            yield record | {column: span[column] for column in _PLACE} | {"kind": "load", "derived": True}


def _with_settings(digest: str, settings: Settings) -> str:
    """A file that is loaded again after these settings changed is no repeat."""
    read = settings.model_dump_json(include={"dialects", "hosts", "models"}, exclude_defaults=True)
    return hashlib.sha256(f"spans {digest} {read}".encode()).hexdigest()


@contextmanager
def _flattened(files: list[Path], name: str, settings: Settings, options: ReadOptions) -> Iterator[Connection]:
    """A session with the view `flat`."""
    if unknown := sorted(options.set.keys() - OWN_COLUMNS):
        raise Refused(f"{name}: requests have no column {unknown[0]!r} to set.")
    with workspace(settings.zone) as con:
        con.execute(_sql("macros"))
        flat = scratch_file(".parquet")
        try:
            create_flat(con, files, flat, options.set, settings)
        except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
            raise _unreadable(name, files, error) from None
        yield con


def _create_typed(con: Connection, settings: Settings) -> list[str]:
    """The view `typed`, over `flat`. Returns warnings."""
    warnings: list[str] = []
    create_gateway_calls(con, settings, warnings)
    _create_servers(con, settings)
    sql.execute(con, f"create view typed as {_sql('typed')}", _limits(settings))
    return warnings


def _unreadable(name: str, files: list[Path], error: duckdb.Error) -> Refused:
    """DuckDB's message can quote a prompt, and its line numbers are not exact, so the line is looked for."""
    if "Malformed JSON" in str(error):
        for _ in numbered_lines(files[0], name):
            pass
    return bad_shape(name)


def _create_servers(con: Connection, settings: Settings) -> None:
    """Who answered is decided once for each host, provider and model."""
    found = con.execute(
        "select distinct host, provider, coalesce(model, response_model) as name, cost is null as lacks_cost,"
        " hash(host, provider, coalesce(model, response_model), cost is null) from flat"
    ).fetchall()
    rows = []
    for host, named, model, lacks_cost, key in found:
        certain, likely = provider_of_span(host or "", named or "", model or "", not lacks_cost, settings)
        rows.append({"server": key, "certain_provider": certain, "likely_provider": likely})
    columns = {"server": "ubigint", "certain_provider": "varchar", "likely_provider": "varchar"}
    con.execute(f"create table servers as {select_rows(rows, columns)}")


def _limits(settings: Settings) -> dict[str, object]:
    return {
        "latest": now() + timedelta(settings.limits.days_ahead),
        "request_days": settings.limits.request_days,
        "currencies": sorted(currency_codes()),
        "handlings": next(one.choices for one in KINDS["requests"].columns if one.name == "handled_as"),
        "longest": limits.STORED_CHARACTERS,
    }


def _kept(options: ReadOptions, name: str) -> str:
    """`--leave-out` drops the spans with a value, or their whole traces if spans hand that column down."""
    conditions = ["true"]
    for column, values in options.leave_out.items():
        if column not in (*_TRACE_COLUMNS, *_PLACE, "model", "provider", "status"):
            raise Refused(f"{name} has no column {column!r} to filter spans by.")
        matches = f"coalesce(lower({column}) in {literal([value.strip().lower() for value in values])}, false)"
        whole = f"trace_id in (select trace_id from typed where {matches})"
        conditions.append(f"not {whole if column in _TRACE_COLUMNS else matches}")
    return " and ".join(conditions)


def _warnings(con: Connection, spans: Path) -> list[str]:
    [(has_calls, has_placeless)] = con.execute(
        "select bool_or(role in ('call', 'gateway', 'engine') or coalesce(input_tokens, cost) is not null"
        " or evaluation is not null),"
        f" bool_or(role = 'engine' and coalesce(pod, workload) is null) from read_parquet({literal(spans)})"
    ).fetchall()
    return [text for text, applies in ((_NO_CALLS, not has_calls), (_NO_POD, has_placeless)) if applies]


def _sql(name: str) -> str:
    return Path(__file__).with_name(f"{name}.sql").read_text(encoding="utf-8")
