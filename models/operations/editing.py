"""The one way that Goodspend changes its settings: checked, tried on the ledger, written and recorded."""

import json
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from models.core import sql
from models.core.days import now
from models.core.errors import Refused
from models.core.home import Home
from models.core.settings import Settings, saving, secret_store
from models.core.settings.file import parse_settings, settings_text
from models.core.settings.imports import Import
from models.core.settings.saving import Edit, EditConflict, Patch
from models.core.settings.secret_store import SavedSecret, Secrets
from models.core.settings.secrets import extract_secrets, redact_secrets, reject_secrets_in_urls
from models.core.settings.sources import SAVED
from models.core.sql.parameters import set_variables
from models.operations.access import require_admin
from models.operations.edit_limits import check_edit
from models.operations.previews import Consequences, consequences
from models.operations.writer import Writer, open_writer
from models.published.manifest import Manifest
from models.published.snapshot import Snapshot
from models.reports.setting_changes import SettingChange, edits_of


@dataclass(frozen=True)
class Proposal:
    """Edits that are valid, and the text that they make of the file as it was."""

    title: str
    edits: Sequence[Edit]
    old_text: str
    text: str
    settings: Settings
    takes_back: int | None = None
    secrets: Secrets = field(default_factory=dict, repr=False)
    """Those that were entered with it."""

    @property
    def patches(self) -> list[Patch]:
        """For an edit by hand, which can only name a secret's variable."""
        text = SAVED.sub(lambda name: "NAME_OF_ITS_VARIABLE" if name[0] in self.secrets else name[0], self.text)
        return saving.patches(self.old_text, text)


@dataclass(frozen=True)
class Preview:
    consequences: Consequences
    tables: Manifest
    made_from: str
    """The version of the published tables that `tables` was built from."""


def written(home: Home) -> dict[str, Any]:
    """The settings as the file has them, without defaults."""
    require_admin(home)
    home.settings()
    return tomllib.loads(settings_text(home.settings_file))


def propose(home: Home, title: str, edits: Sequence[Edit], takes_back: int | None = None) -> Proposal:
    """A `SecretStr` in an edit goes to the secret store, and only its id to the file and the record."""
    written(home)
    edits, values = extract_secrets(edits)
    if not (edits := [edit for edit in edits if edit.before != edit.after]):
        raise Refused("Nothing differs from the current settings.")
    old_text = settings_text(home.settings_file)
    text = saving.edited(old_text, edits)
    settings = parse_settings(home.settings_file, text)
    reject_secrets_in_urls(edits)
    entered = {
        name: SavedSecret(address=remote.address, value=values[name])
        for remote in secret_store.remotes(settings)
        for name in remote.secret_names & values.keys()
    }
    before, stored = parse_settings(home.settings_file, old_text), secret_store.read(home.secrets_file)
    check_edit(home, before, settings, stored | entered, entered)
    return Proposal(title, edits, old_text, text, settings, takes_back, entered)


def propose_revert(home: Home, change: SettingChange) -> Proposal:
    if change["has_secrets"]:
        raise Refused("That change included a password or a header, which the history does not store. Edit the source.")
    edits = [edit.reverse() for edit in reversed(edits_of(change))]
    try:
        return propose(home, f"Take back: {change['title']}", edits, change["id"])
    except EditConflict:
        raise Refused("One of its settings has been changed again since. Revert the later change first.") from None


def preview(home: Home, proposal: Proposal) -> Preview:
    """Builds the ledger under the proposed settings, without showing it to anyone else."""
    with _open_for(home, proposal) as writer:
        current = writer.catch_up()
        tables = _under(writer, proposal.settings).draft()
        then = Snapshot(home.published, tables, proposal.settings)
        return Preview(consequences(current, then), tables, current.manifest.version)


def save(home: Home, proposal: Proposal, seen: Preview | None = None) -> None:
    """Settings that the ledger cannot be built under are not written. `seen` spares building it again."""
    if not saving.is_writable(home.settings_file):
        raise _manual_edit_error(home, proposal, "it is read-only")
    with _open_for(home, proposal) as opened:
        is_current = seen is not None and seen.made_from == Manifest.read(home.published).version
        stored = secret_store.read(home.secrets_file)
        writer = _under(opened, proposal.settings, seen.tables if seen and is_current else None)
        try:
            with writer.commit():
                _record(writer, proposal)
                tables = writer.draft(is_committed=False)
                tables.prepare(home.published)
                _write(home, proposal, stored)
        except BaseException:
            if proposal.old_text != proposal.text == settings_text(home.settings_file):
                saving.write(home.settings_file, proposal.old_text)
            secret_store.write(home.secrets_file, stored)
            raise
        tables.swap_in(home.published)
        secret_store.write(home.secrets_file, secret_store.in_use(proposal.settings, stored | proposal.secrets))


def save_import(home: Home, name: str, mapping: Import) -> None:
    if not name.strip():
        raise Refused("A saved mapping needs a name.")
    keys = ("imports", name.strip())
    edit = Edit(keys, saving.value_at(written(home), keys), mapping.model_dump(mode="json", exclude_defaults=True))
    if edit.before != edit.after:
        save(home, propose(home, f"Saved mapping {name.strip()}", [edit]))


def save_service(home: Home, service: str, values: Mapping[str, Any]) -> None:
    """Sets some of a service's settings, and keeps its others."""
    keys, settings = ("services", saving.existing_key(service, home.settings().services)), written(home)
    edits = [Edit((*keys, name), saving.value_at(settings, (*keys, name)), value) for name, value in values.items()]
    if any(edit.before != edit.after for edit in edits):
        save(home, propose(home, f"Service {keys[1]}", edits))


@contextmanager
def _open_for(home: Home, proposal: Proposal) -> Iterator[Writer]:
    """The warehouse's lock also keeps two admins apart."""
    with open_writer(home) as writer:
        if settings_text(home.settings_file) != proposal.old_text:
            raise EditConflict(
                "Someone else changed the settings a moment ago, so this was not saved. Review it again."
            )
        yield writer


def _under(writer: Writer, settings: Settings, base: Manifest | None = None) -> Writer:
    set_variables(writer.con, settings)
    return replace(writer, settings=settings, base=base)


def _record(writer: Writer, proposal: Proposal) -> None:
    edits = [Edit(keys, *(redact_secrets(one, keys[-1]) for one in values)) for keys, *values in proposal.edits]
    sql.rows(
        writer.con,
        "operations/record_setting_change",
        title=proposal.title,
        edits=json.dumps(edits, default=str),
        has_secrets=edits != list(proposal.edits),
        takes_back=proposal.takes_back,
        now=now(),
        actor=writer.home.actor,
    )


def _write(home: Home, proposal: Proposal, stored: Secrets) -> None:
    try:
        # The old secrets stay until the end, so that either text works after a crash.
        secret_store.write(home.secrets_file, stored | proposal.secrets)
        saving.write(home.settings_file, proposal.text)
    except OSError as error:
        raise _manual_edit_error(home, proposal, error.strerror) from None


def _manual_edit_error(home: Home, proposal: Proposal, cause: str | None) -> Refused:
    steps = "\n".join(f"{patch.place}:\n{patch.lines}" if patch.lines else patch.place for patch in proposal.patches)
    return Refused(f"{home.settings_file} cannot be written: {cause}. Change it yourself.\n{steps}")
