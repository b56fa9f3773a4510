"""One `pull`: a round from every source, one build for them all, and again until none has more."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

from ingest.pull.journal import remember
from ingest.remote.feed import Feed, Order, Rounds
from ingest.remote.source import Check
from models.core import days
from models.core.errors import Busy, Message, Refused
from models.core.home import Home
from models.operations import writer
from models.warehouse.batch import Batch, Receipt

log = logging.getLogger("goodspend")


@dataclass
class Pulled:
    """What became of one source."""

    feed: Feed
    rounds: Rounds
    receipts: list[Receipt] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def next_round(self) -> list[Batch] | None:
        try:
            return next(self.rounds, None)
        except Exception as error:  # whatever goes wrong in one source, the others go on
            self.errors.append(_explained(error))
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


def pull(home: Home, feeds: Sequence[Feed], order: Order) -> list[Pulled]:
    pulls = [Pulled(feed, feed.rounds(order)) for feed in feeds]
    try:
        going = pulls
        while fetched := [(one, batches) for one in going if (batches := one.next_round()) is not None]:
            _store(home, [(one, batches) for one, batches in fetched if batches])
            going = [one for one, _ in fetched]
    finally:
        home.progress("Pulling", 1, 1)
        for one in pulls:
            one.rounds.close()
    for one in pulls:
        remember(home, one.feed.name, tried_at=days.now().isoformat(), error="\n".join(one.errors) or None)
    return pulls


def probe(feeds: Sequence[Feed]) -> list[dict[str, str]]:
    """Tests each connection, and stores nothing."""
    rows = []
    for feed in feeds:
        try:
            checks = feed.probe()
        except Exception as error:
            checks = [Check("failed", _explained(error))]
        rows += [{"source": feed.name, "status": one.status, "message": one.message} for one in checks]
    return rows


def _store(home: Home, shares: list[tuple[Pulled, list[Batch]]]) -> None:
    """All together if the warehouse takes them; else apart, so that only what it refuses is left out."""
    if not shares:
        return
    try:
        receipts = iter(writer.load(home, [batch for _, batches in shares for batch in batches]))
    except Refused as refusal:
        parts = shares if len(shares) > 1 else _separable(*shares[0])
        if len(parts) > 1 and not isinstance(refusal, Busy):
            for part in parts:
                _store(home, [part])
            return
        for one, _ in shares:
            one.errors.append(Message(refusal))
            if one.feed.is_ordered:
                one.rounds.close()
    else:
        for one, batches in shares:
            one.receipts += [next(receipts) for _ in batches]


def _separable(one: Pulled, batches: list[Batch]) -> list[tuple[Pulled, list[Batch]]]:
    return [(one, batches)] if one.feed.is_ordered else [(one, [batch]) for batch in batches]


def _explained(error: Exception) -> str:
    if isinstance(error, Refused):
        return Message(error)
    # Only the type: the text of an error that nobody foresaw could quote a secret.
    log.debug("A source failed unexpectedly.", exc_info=error)
    return f"Its answer could not be understood ({type(error).__name__}). Check the address, or report this."
