"""`check` and `rebuild`: verifies the published tables against the warehouse."""

from models.builder.draft import Draft
from models.builder.files import Files
from models.core import sql
from models.core.home import Home
from models.core.rows import typed
from models.operations.api.unpublished import push_findings
from models.operations.writer import open_writer
from models.published.manifest import Manifest
from models.reports.findings import Finding, findings


def check(home: Home, *, each_case: bool = False) -> list[Finding]:
    """Every finding, after verifying each published file and adding the whole ledger up again."""
    with open_writer(home) as writer:
        if not Manifest.read(home.published).is_whole(home.published, thorough=True):
            home.warn("A published file was damaged. Building the tables again from the warehouse.")
            writer.base = Manifest()
        writer.publish()
        snapshot = writer.snapshot()
        draft = Draft(writer.con, writer.settings, Files(home.published, snapshot.manifest))
        unbalanced = sql.fetch(draft.execute(sql.text("operations/unbalanced_clusters")))
    errors = typed(Finding, unbalanced, "operations/unbalanced_clusters")
    return errors + push_findings(home) + findings(snapshot, each_case=each_case)


def rebuild(home: Home) -> None:
    with open_writer(home) as writer:
        writer.base = Manifest()
        writer.publish()
