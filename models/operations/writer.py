"""The only way that the warehouse changes: lock, one transaction, build, publish."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import duckdb

from models.builder.pipeline import build
from models.builder.session import adopt
from models.core.errors import Refused
from models.core.home import Home
from models.core.settings import Settings
from models.core.sql import Connection
from models.operations.access import cleared_to_load, require_admin
from models.published.manifest import PENDING, Manifest
from models.published.snapshot import Snapshot
from models.warehouse import loads
from models.warehouse.batch import Batch, Receipt
from models.warehouse.connection import connected, damaged
from models.warehouse.lock import locked
from models.warehouse.prices import require_exchange_rates


@dataclass
class Writer:
    home: Home
    settings: Settings
    con: Connection
    """The warehouse is its catalog `raw`."""
    stored: list[int] = field(default_factory=list)

    def add(self, batch: Batch) -> Receipt:
        try:
            receipt = loads.store(self.con, batch, self.home.actor, self.settings)
        except (duckdb.ConversionException, duckdb.OutOfRangeException) as error:
            raise Refused(
                f"{batch.name}: a value is beyond what can be stored ({str(error).splitlines()[0]}). "
                "A row's cost must stay under 1,000,000,000."
            ) from None
        if not receipt.is_repeat:
            self.stored.append(receipt.id)
        return receipt

    def add_all(self, batches: Sequence[Batch]) -> list[Receipt]:
        receipts = [self.add(batch) for batch in batches]
        if self.stored:
            require_exchange_rates(self.con, self.settings, {batch.kind for batch in batches}, min(self.stored))
        return receipts

    def draft(self, is_committed: bool = True) -> Manifest:
        """Builds what the warehouse now holds, without showing it to anyone."""
        try:
            return build(self.con, self.home, self.settings, Manifest.read(self.home.published), is_committed)
        except duckdb.InvalidInputException as error:
            # A step refuses with error('Refused: ...').
            if refusal := str(error).partition("Error: Refused: ")[2]:
                raise Refused(refusal) from None
            raise

    def publish(self) -> None:
        self.draft().publish(self.home.published)

    def snapshot(self) -> Snapshot:
        return Snapshot(self.home.published, Manifest.read(self.home.published), self.settings)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commits, then builds and publishes. Loads that cannot be published are taken back."""
        pending = self.home.published / PENDING
        was_pending = pending.exists()
        self.home.published.mkdir(exist_ok=True)
        pending.touch()  # tells the next command to finish the job, if this one is killed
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
        try:
            self.publish()
        except BaseException:
            self._take_back()
            raise

    def _take_back(self) -> None:
        # If even this fails, the loads stay whole and the next command publishes them.
        with suppress(duckdb.Error):
            self.con.begin()
            for load_id in self.stored:
                loads.withdraw(self.con, load_id, "goodspend: the build failed", self.settings.timezone)
            self.con.commit()


@contextmanager
def open_writer(home: Home, wait_s: float | None = None) -> Iterator[Writer]:
    require_admin(home)
    settings = home.settings()
    wait_s = settings.warehouse.lock_wait_s if wait_s is None else wait_s
    try:
        with locked(home, wait_s), connected(home, settings) as con:
            adopt(con, settings)
            con.execute("set variable currency = ?", [settings.currency])
            yield Writer(home, settings, con)
    except (OSError, duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
        cause = str(error).splitlines()[0]
        if "checksum" in cause or "Corrupt" in cause or "Could not read" in cause:
            raise damaged(home, cause) from None
        raise Refused(
            f"Could not write to {home.path}: {cause}. The published ledger is as it was. "
            "Check the free space and the permissions there, and run the command again."
        ) from None


def load(home: Home, batches: Sequence[Batch]) -> list[Receipt]:
    """Stores, builds and publishes all of the batches, or none."""
    with open_writer(cleared_to_load(home, batches)) as writer, writer.transaction():
        return writer.add_all(batches)


def undo(home: Home, load_id: int) -> Receipt:
    with open_writer(home) as writer, writer.transaction():
        receipt = loads.withdraw(writer.con, load_id, home.actor, writer.settings.timezone)
        if receipt.kind == "exchange_rates":
            require_exchange_rates(writer.con, writer.settings, {receipt.kind})
        return receipt


def rehearse(home: Home, batches: Sequence[Batch], *, built: bool) -> tuple[list[Receipt], Snapshot]:
    """What a load would say and, if `built`, the tables as they would be. Nothing is saved."""
    with open_writer(cleared_to_load(home, batches)) as writer:
        writer.con.begin()
        receipts = writer.add_all(batches)
        manifest = writer.draft(is_committed=False) if built else Manifest.read(home.published)
        writer.con.rollback()
        return receipts, Snapshot(home.published, manifest, writer.settings, home.teams)
