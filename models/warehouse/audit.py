"""`check` and `rebuild`: holds the published tables against the warehouse that they came from."""

import logging

from models import sql
from models.build.draft import Draft
from models.build.pipeline import build
from models.findings import findings
from models.home import Home
from models.published.manifest import Manifest
from models.sql import Row
from models.warehouse.writer import Writer, open_writer

log = logging.getLogger("goodspend")


def check(home: Home) -> list[Row]:
    """Every finding, after verifying each published file and adding the whole ledger up again."""
    with open_writer(home) as writer:
        if Manifest.read(home.published).is_whole(home.published, thorough=True):
            writer.publish()
        else:
            log.warning("A published file was damaged. Building the tables again from the warehouse.")
            _rebuild(writer)
        snapshot = writer.snapshot()
        draft = Draft(writer.con, home.published, writer.settings, snapshot.manifest)
        unbalanced = sql.fetch(draft.execute(sql.text("upkeep/unbalanced_clusters")))
    return unbalanced + findings(snapshot)


def rebuild(home: Home) -> None:
    with open_writer(home) as writer:
        _rebuild(writer)


def _rebuild(writer: Writer) -> None:
    build(writer.con, writer.home, writer.settings, Manifest()).publish(writer.home.published)
