"""The only way that the warehouse changes: lock, one transaction, build, publish."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

import duckdb

from models.alerts.update import update_alerts
from models.builder.pipeline import build
from models.core import sql
from models.core.errors import Command, Refused, Unwritable
from models.core.home import Home
from models.core.settings import Settings
from models.core.sql import Connection
from models.core.sql.parameters import set_variables
from models.operations import pool_checks
from models.operations.access import check_upload, reject_conflicts, require_admin
from models.published.manifest import PENDING, Manifest
from models.published.snapshot import Snapshot
from models.statements.invoice_warnings import invoice_warnings
from models.warehouse import loads
from models.warehouse.batch import Batch, Receipt
from models.warehouse.connection import DISK_ERRORS, connected, damaged
from models.warehouse.currency import check_currency, record_currency
from models.warehouse.lock import locked
from models.warehouse.prices import require_exchange_rates
from models.warehouse.repeats import with_stored_digest

BUILD_FAILED = "goodspend: the build failed"
"""The actor recorded for undoing a load that could not be published."""


@dataclass
class Writer:
    home: Home
    settings: Settings
    con: Connection
    """The warehouse is its catalog `raw`."""
    stored: list[int] = field(default_factory=list)
    base: Manifest | None = None
    """The manifest that a build starts from, instead of the published one."""
    teams: frozenset[str] | None = None
    """Set if a team's token or member sent the loads, which then may not change an admin's rows."""

    def add(self, batch: Batch) -> Receipt:
        try:
            receipt = loads.store(self.con, with_stored_digest(self.con, batch), self.home.actor, self.settings)
        except (duckdb.ConversionException, duckdb.OutOfRangeException) as error:
            raise Refused(
                f"{batch.name}: a value is too large to store ({str(error).splitlines()[0]}). "
                "A row's cost must stay under 10^15, and a request's under 10^9."
            ) from None
        if not receipt.is_repeat:
            if self.teams is not None:
                reject_conflicts(self.con, self.settings, self.teams, receipt)
            record_currency(self.con, self.settings, batch.kind, receipt.id)
            self.stored.append(receipt.id)
        return replace(receipt, warnings=(*batch.warnings, *receipt.warnings))

    def add_all(self, batches: Sequence[Batch]) -> list[Receipt]:
        receipts = [self.add(batch) for batch in batches]
        if self.stored:
            require_exchange_rates(self.con, self.settings, {batch.kind for batch in batches}, min(self.stored))
        kinds = {batch.kind for batch in batches}
        # A bill that comes with them may bring their names.
        if kinds.intersection(pool_checks.KINDS) and "allocations" not in kinds:
            snapshot = self.snapshot()
            if snapshot.manifest.is_whole(self.home.published):
                receipts = [pool_checks.check_names(self.con, snapshot, receipt) for receipt in receipts]
        return receipts

    def draft(self, is_committed: bool = True) -> Manifest:
        """Builds what the warehouse now holds, without publishing it."""
        check_currency(self.con, self.settings)
        try:
            base = self.base or Manifest.read(self.home.published)
            manifest = build(self.con, self.home, self.settings, base, is_committed)
            update_alerts(self.con, self.home.published, base, manifest, self.settings)
            return manifest
        except duckdb.InvalidInputException as error:
            if lack := re.search(r"Money in \w+ has no exchange rate .*", str(error)):  # raised in ledger/macros.sql
                fix = Command("load exchange_rates FILE", "Load one (month, currency and rate) <how>.")
                raise Refused(lack[0], fix) from None
            raise

    def publish(self) -> None:
        self.draft().publish(self.home.published)

    def snapshot(self) -> Snapshot:
        return Snapshot(self.home.published, Manifest.read(self.home.published), self.settings)

    def catch_up(self) -> Snapshot:
        """Publishes, unless what is published is up to date, and returns the result."""
        root = self.home.published
        if (root / PENDING).exists() or not Manifest.read(root).is_usable(root, self.settings):
            self.publish()
        return self.snapshot()

    @contextmanager
    def transaction(self, *, build_first: bool = False) -> Iterator[None]:
        """Changes the warehouse and publishes. If this raises, nothing was changed.

        A build is quicker after the commit, where it can run on two connections. Loads that then cannot be
        published are undone, and any other change is kept with a warning. `build_first` avoids both cases.
        """
        if build_first:
            with self.commit():
                yield
                manifest = self.draft(is_committed=False)
                manifest.prepare(self.home.published)
            manifest.swap_in(self.home.published)
            return
        with self.commit():
            yield
        try:
            self.publish()
        except BaseException as error:
            if self.undo_stored_loads() or not isinstance(error, Exception):
                raise
            warn_unpublished(self.home, error)

    @contextmanager
    def commit(self) -> Iterator[None]:
        """Changes the warehouse, and marks it as needing a publish."""
        pending = self.home.published / PENDING
        was_pending = pending.exists()
        self.home.published.mkdir(exist_ok=True)
        pending.touch()
        self.stored.clear()
        self.con.begin()
        try:
            yield
            self.con.commit()
        except BaseException:
            with suppress(duckdb.Error):
                self.con.rollback()
            if not was_pending:
                pending.unlink()
            raise

    def undo_stored_loads(self) -> bool:
        try:
            self.con.begin()
            for load_id in self.stored:
                loads.withdraw(self.con, load_id, BUILD_FAILED, self.settings.timezone)
            self.con.commit()
        except duckdb.Error:
            return False
        return bool(self.stored)


def warn_unpublished(home: Home, error: object) -> None:
    cause = str(error).partition("\n")[0].partition(" Nothing was changed.")[0]
    home.warn(f"The latest change is saved, but reports do not show it until it can be published: {cause}")


@contextmanager
def open_writer(home: Home, wait_s: float | None = None) -> Iterator[Writer]:
    require_admin(home)
    settings = home.settings()
    wait_s = settings.warehouse.lock_wait_s if wait_s is None else wait_s
    try:
        with locked(home, wait_s), connected(home, settings) as con:
            settings = home.settings()  # whoever held the lock may have changed them
            set_variables(con, settings)
            yield Writer(home, settings, con)
    except DISK_ERRORS as error:
        cause = str(error).splitlines()[0]
        if "checksum" in cause or "Corrupt" in cause or "Could not read" in cause:
            raise damaged(home, cause) from None
        raise Unwritable(
            f"Could not write to {home.path}: {cause}. Nothing was changed. "
            "Check the free space and the permissions there, and try again."
        ) from None


@contextmanager
def _open_to_load(home: Home, batches: Sequence[Batch]) -> Iterator[Writer]:
    """A team's member may write too, if all the batches belong to their teams."""
    with open_writer(replace(home, teams=None)) as writer:
        if home.teams is not None:
            theirs = writer.catch_up().for_teams(home.teams)
            for batch in batches:
                check_upload(theirs, batch)
        yield replace(writer, teams=home.teams)


def load(home: Home, batches: Sequence[Batch]) -> list[Receipt]:
    """Stores, builds and publishes all of the batches, or none."""
    with _open_to_load(home, batches) as writer:
        with writer.transaction():
            receipts = writer.add_all(batches)
        if any(batch.kind == "invoices" and not batch.is_pull for batch in batches):
            loaded = sql.rows(writer.con, "operations/invoiced_months", load_ids=[one.id for one in receipts])
            found = [warning for row in loaded for warning in invoice_warnings(writer.snapshot(), row["month"])]
            receipts[-1] = replace(receipts[-1], warnings=(*receipts[-1].warnings, *found))
        return receipts


def undo(home: Home, load_id: int) -> Receipt:
    with open_writer(home) as writer:
        # The build that was left unfinished may never finish, so it is not restarted here.
        is_unfinished = (home.published / PENDING).exists()
        with writer.commit() if is_unfinished else writer.transaction():
            receipt = loads.withdraw(writer.con, load_id, home.actor, writer.settings.timezone)
            if receipt.kind == "exchange_rates":
                require_exchange_rates(writer.con, writer.settings, {receipt.kind})
        return receipt


def replace_load(home: Home, load_id: int, batch: Batch) -> Receipt:
    """Undoes a load and stores another in its place, or does neither."""
    with open_writer(home) as writer, writer.transaction(build_first=True):
        loads.withdraw(writer.con, load_id, home.actor, writer.settings.timezone)
        return writer.add(batch)


def dry_run(home: Home, batches: Sequence[Batch], *, built: bool) -> tuple[list[Receipt], Snapshot]:
    """A dry run: a load's receipts and, if `built`, the resulting tables. Nothing is saved."""
    with _open_to_load(home, batches) as writer:
        writer.con.begin()
        receipts = writer.add_all(batches)
        manifest = writer.draft(is_committed=False) if built else Manifest.read(home.published)
        writer.con.rollback()
        return receipts, Snapshot(home.published, manifest, writer.settings, home.teams)
