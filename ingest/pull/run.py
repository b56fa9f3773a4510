"""Runs `pull`: fetches a round from every source and builds once, until no source has more."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

from filelock import FileLock, Timeout

from ingest.pull.hourly import HourlyFeed
from ingest.pull.journal import update_journal
from ingest.pull.refill import RefillFeed
from ingest.remote.feed import Feed, PullOptions, Rounds
from ingest.remote.source import Check
from models.core import days
from models.core.errors import Busy, Message, Refused, Unwritable
from models.core.home import Home
from models.operations import writer
from models.warehouse.batch import Batch, Receipt

log = logging.getLogger("goodspend")


@dataclass
class PullResult:
    """The result of pulling one source."""

    feed: Feed
    rounds: Rounds
    receipts: list[Receipt] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def next_round(self) -> list[Batch] | None:
        try:
            return next(self.rounds, None)
        except Exception as error:  # one source's failure must not stop the others
            self.errors.append(_error_message(error))
            return None

    @property
    def warnings(self) -> list[str]:
        own = (Message(f"{self.feed.name}:", warning) for warning in self.feed.warnings)
        return [*dict.fromkeys([*own, *(warning for receipt in self.receipts for warning in receipt.warnings)])]

    def summary(self) -> dict[str, object]:
        stored = [receipt for receipt in self.receipts if not receipt.is_repeat]
        return {
            "source": self.feed.name,
            "status": "failed" if self.errors else "loaded" if stored else "nothing new",
            "loads": len(stored),
            "added": sum(receipt.added for receipt in stored),
            "replaced": sum(receipt.replaced for receipt in stored),
            "error": "\n".join(self.errors) or None,
        }


def pull(home: Home, feeds: Sequence[Feed], options: PullOptions) -> list[PullResult]:
    """One at a time, since two pulls that start from the same cursor would both store the rows after it."""
    lock = FileLock(home.path / "pull.lock")
    try:
        held = lock.acquire(timeout=0)
    except Timeout:
        log.warning("Waiting for another pull to finish.")
        held = lock.acquire()
    except OSError as error:
        raise Unwritable(f"Could not write to {home.path}: {error.strerror}. Nothing was changed.") from None
    with held:
        return _pull(home, feeds, options)


def refill(home: Home, feeds: Sequence[Feed]) -> list[PullResult]:
    """Fills the hourly sources' gaps and history. It can take long, and needs no lock: an hour replaces itself."""
    refills = [RefillFeed(one.source, home, one.settings) for one in feeds if isinstance(one, HourlyFeed)]
    for one in refills:
        one.warnings.clear()  # the source's list, which the pull before has reported
    return _pull(home, [one for one in refills if one.is_due()], PullOptions())


def _pull(home: Home, feeds: Sequence[Feed], options: PullOptions) -> list[PullResult]:
    pulls = [PullResult(feed, feed.rounds(options)) for feed in feeds]
    try:
        active = pulls
        while fetched := [(one, batches) for one in active if (batches := one.next_round()) is not None]:
            _store(home, [(one, batches) for one, batches in fetched if batches])
            active = [one for one, _ in fetched]
    finally:
        home.progress("Pulling", 1, 1)
        for one in pulls:
            one.rounds.close()
    for one in pulls:
        update_journal(home, one.feed.name, tried_at=days.now().isoformat(), error=Message.lines(one.errors).to_json())
    return pulls


def probe(feeds: Sequence[Feed]) -> list[dict[str, str]]:
    """Tests each connection, and stores nothing."""
    rows = []
    for feed in feeds:
        try:
            checks = feed.probe()
        except Exception as error:
            checks = [Check("failed", _error_message(error))]
        rows += [{"source": feed.name, "status": one.status, "message": one.message} for one in checks]
    return rows


def _store(home: Home, groups: list[tuple[PullResult, list[Batch]]]) -> None:
    """Stores all in one transaction. If that is refused, retries each alone so that only the bad ones fail."""
    if not groups:
        return
    try:
        receipts = iter(writer.load(home, [batch for _, batches in groups for batch in batches]))
    except Refused as refusal:
        (first, batches), *others = groups
        parts = groups if others or first.feed.is_ordered else [(first, [batch]) for batch in batches]
        if len(parts) > 1 and not isinstance(refusal, Busy):
            for part in parts:
                _store(home, [part])
            return
        for one, _ in groups:
            one.errors.append(Message(refusal))
            if one.feed.is_ordered:
                one.rounds.close()
    else:
        for one, batches in groups:
            one.receipts += [next(receipts) for _ in batches]


def _error_message(error: Exception) -> str:
    if isinstance(error, Refused):
        return Message(error)
    # Report only the type, since an unexpected error's text could contain a secret.
    log.debug("A source failed unexpectedly.", exc_info=error)
    return f"Its response could not be parsed ({type(error).__name__}). Check the address, or report this."
