"""Opens the current snapshot, building it first if the settings changed or the copy is damaged."""

from dataclasses import replace

from models.core.errors import Busy, Unwritable
from models.core.home import Home
from models.core.settings import Settings
from models.published.manifest import PENDING, Manifest
from models.published.snapshot import Snapshot
from models.warehouse.connection import refuse_newer


def open_snapshot(home: Home) -> Snapshot:
    return Snapshot(home.published, *current_manifest(home), home.teams)


def current_manifest(home: Home) -> tuple[Manifest, Settings]:
    settings, manifest = home.settings(), Manifest.read(home.published)
    refuse_newer(manifest.format_version, home.warehouse_file)
    is_usable = manifest.is_usable(home.published, settings)
    if is_usable and not (home.published / PENDING).exists():
        return manifest, settings

    from models.operations.writer import open_writer, warn_unpublished  # a reader seldom needs the build

    try:
        # Do not wait if the tables are usable: a running writer will publish, so only a crashed one matters.
        with open_writer(replace(home, teams=None), wait_s=0 if is_usable else None) as writer:
            return writer.catch_up().manifest, writer.settings
    except (Busy, Unwritable) as error:
        if not is_usable:
            raise
        if isinstance(error, Unwritable):
            warn_unpublished(home, error)
    return manifest, settings
