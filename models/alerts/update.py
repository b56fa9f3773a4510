"""Stores each finished day's alerts at the end of a build, and recomputes the days that changed data can affect."""

import uuid
from datetime import date, datetime
from pathlib import Path

import duckdb

from models.alerts.baseline import BASELINE_WINDOW, NEW_NORMAL, WEEK
from models.alerts.causes import logged_change
from models.alerts.detection import detect, read_figures
from models.alerts.finished import calendar_of
from models.alerts.incidents import Incident, key_of
from models.alerts.signals import SHOWN_AFTER, SHOWN_BEFORE, Detection, Signal
from models.alerts.stored import DAY_FILE, read_signals, without_unpriced
from models.core import days, sql
from models.core.days import DAY
from models.core.rows import grouped
from models.core.settings import Settings
from models.core.sql import Connection
from models.ledger.steps import published_tables
from models.published.manifest import File, Manifest, alerts_recipe
from models.published.snapshot import Snapshot

_HISTORY = 2 * (BASELINE_WINDOW + NEW_NORMAL)
"""How much is read before the first day that is redone. Older days affect no baseline."""
_LOOKBACK = 31 * DAY
"""How far back a day can change an alert: a budget's covers its month, and a chart shows the weeks after."""
_NOT_INPUTS = ("marks", "deliveries")


def update_alerts(con: Connection, root: Path, before: Manifest, manifest: Manifest, settings: Settings) -> None:
    """`manifest` is newly built from `before`, and still has its alerts."""
    recipe = alerts_recipe(settings)
    is_reusable = (manifest.alerts_recipe, manifest.alerts_error, manifest.spellings) == (recipe, "", before.spellings)
    manifest.alerts_recipe, manifest.alerts_error = recipe, ""
    if not (finished := _finished_days(con, root, manifest, settings)):
        manifest.alerts = {}
        return
    changed = _first_change(con, root, before, manifest, settings, finished) if is_reusable else date.min
    if changed == date.max:
        return
    try:
        _recompute(Snapshot(root, manifest, settings), changed, _earlier_signals(root, before))
    except (ArithmeticError, LookupError, ValueError, duckdb.DataError) as error:  # a fault here must not fail the load
        manifest.alerts, manifest.alerts_error = {}, repr(error)


def _finished_days(con: Connection, root: Path, manifest: Manifest, settings: Settings) -> set[tuple[date, str]]:
    """Each day that a bill has reached the end of, with each cluster's billed hours."""
    select = f"with billed_time as ({manifest.select(root, 'billed_time')}) from ({sql.text('alerts/billed_days')})"
    rows = sql.fetch(sql.execute(con, select, {"timezone": settings.timezone}))
    return {(row["day"], f"{row['is_api']} {row['cluster']} {row['hours']}") for row in rows if row["is_over"]}


def _first_change(
    con: Connection, root: Path, before: Manifest, after: Manifest, settings: Settings, finished: set[tuple[date, str]]
) -> date:
    """The first finished day on which a daily summary differs, or `date.max`."""
    first = min((day for day, _ in finished ^ _finished_days(con, root, before, settings)), default=date.max)
    last = min(max(finished)[0], first - DAY)
    checksums = []
    for name, step in published_tables().items():
        # The hourly tables, which are stored by day, are large and have daily summaries.
        if step.grain != "day" and "day" in after.columns.get(name, ()) and name not in _NOT_INPUTS:
            old, new = ({*one.tables.get(name, {}).items()} for one in (before, after))
            for sign, files in ((-1, old - new), (1, new - old)):
                if paths := [root / file.path for key, file in files if step.grain == "whole" or key <= str(last)]:
                    rows = f"read_parquet({sql.literal(paths)}, hive_partitioning = false)"
                    checksums.append(f"select day, {sign} * hash(t)::hugeint as checksum from {rows} as t")
    if not checksums:
        return first
    differing = f"from ({' union all '.join(checksums)}) where day <= '{last}' group by day having sum(checksum) <> 0"
    return min([first, *(day for (day,) in con.execute(f"select day {differing}").fetchall())])


def _earlier_signals(root: Path, before: Manifest) -> list[Signal] | None:
    """None if there is no earlier result: before the first bill, after an upgrade, or if it is damaged."""
    if not before.alerts_recipe or before.alerts_error or not before.tables.get("billed_time"):
        return None
    try:
        return read_signals(root, before)
    except (OSError, ValueError):
        return None


def _known_since(snapshot: Snapshot, signal: Signal, earlier: list[Signal] | None) -> datetime | None:
    if not without_unpriced(snapshot, [signal]):
        return datetime.max  # it becomes known when the price is set
    if earlier is None:  # old alerts are not news, but an exceeded budget still applies
        return days.now() if signal.kind == "over_budget" else None
    for one in earlier:
        if one.kind == signal.kind and Incident([signal]).is_same(key_of(one.subject), one.day):
            return one.known_since and min(one.known_since, days.now())
    return days.now()


def _recompute(snapshot: Snapshot, changed: date, earlier: list[Signal] | None) -> None:
    """Alerts from before the change keep their explanations, but may last longer or end sooner."""
    root, manifest = snapshot.root, snapshot.manifest
    stored, first, start = [], date.min, None
    if changed > date.min:
        stored = earlier or read_signals(root, manifest)
        first = min([changed - _LOOKBACK, *(one.day for one in stored if one.last_day >= changed - 2 * WEEK)])
        start = first - _HISTORY
    calendar = calendar_of(snapshot, until=date.max)
    found = detect(read_figures(snapshot, calendar, start), snapshot.settings) if calendar else []
    explained = {_identity(one): one for one in stored if one.day < changed}
    old, manifest.alerts = manifest.alerts, {day: file for day, file in manifest.alerts.items() if day < str(first)}
    for day, detections in sorted(grouped(found, lambda one: one[0].day).items()):
        if day >= first:
            records = [_explained(snapshot, one, explained) for one in detections]
            records = [one._replace(known_since=_known_since(snapshot, one, earlier)) for one in records]
            manifest.alerts[str(day)] = _write(root, day, DAY_FILE.dump_json(records), old.get(str(day)))


def _identity(one: Signal) -> object:
    return one.kind, one.subject, one.day, one.since, one.amount


def _explained(snapshot: Snapshot, detection: Detection, stored: dict[object, Signal]) -> Signal:
    one, explain = detection
    shown = {day: value for day, value in one.series.values.items() if -SHOWN_BEFORE <= day - one.day <= SHOWN_AFTER}
    earlier, service = stored.get(_identity(one)), one.subject.service
    explanation = earlier.explanation if earlier else explain(snapshot)
    logged = earlier.logged if earlier else service and logged_change(snapshot, service, one.since)
    return one._replace(series=one.series._replace(values=shown), explanation=explanation, logged=logged)


def _write(root: Path, day: date, content: bytes, old: File | None) -> File:
    if old and (root / old.path).read_bytes() == content:
        return old
    path = root / "alerts" / f"{day}.{uuid.uuid4().hex[:12]}.json"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    return File.seal(root, path)
