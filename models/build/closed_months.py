"""Works out what each closed month is now worth, under the settings that it was closed with."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from models.build.pipeline import Build


def rework(run: "Build") -> None:
    """Runs after the ledger is built and before the catalog is."""
