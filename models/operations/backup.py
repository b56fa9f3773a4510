"""The warehouse, settings, tokens and waiting pushes as one zip file. The published tables are rebuilt."""

import os
import shutil
import zipfile
from contextlib import closing
from pathlib import Path

import duckdb

from models.core.days import now
from models.core.errors import Flag, Refused
from models.core.home import POINTER, Folder, Home
from models.core.settings import Settings, saving
from models.core.sql import literal
from models.operations.api import database
from models.operations.restore_losses import History, history_of, lost_data, lost_settings
from models.operations.writer import open_writer, warn_unpublished
from models.published.manifest import PENDING
from models.warehouse.connection import connected, copy_warehouse, refuse_newer
from models.warehouse.lock import locked


def back_up(home: Home, target: Path) -> None:
    if not home.warehouse_file.exists():
        raise Refused(f"{home.path} has no warehouse to back up. Check --home or GOODSPEND_HOME.")
    if target.exists():
        raise Refused(f"{target} already exists. Name a new file, so that no backup is overwritten.")
    copy, partial = home.path / "backup.new", target.with_name(f"{target.name}.partial")
    with open_writer(home) as writer:
        try:
            # Copied row by row, so that damage shows now and not on the day of the restore.
            copy_warehouse(writer.con, copy)
            with zipfile.ZipFile(partial, "w") as archive:
                archive.write(copy, home.warehouse_file.name)
                if home.settings_file.exists():
                    archive.write(home.settings_file, home.settings_file.name)
                if home.api_file.exists():  # no push is published while the lock is held, so the two agree
                    copy.unlink()
                    database.copy_to(home, copy)
                    archive.write(copy, home.api_file.name)
            partial.replace(target)
        except OSError as error:
            raise Refused(f"Could not write {target}: {error.strerror}. Check the folder and its space.") from None
        finally:
            copy.unlink(missing_ok=True)
            partial.unlink(missing_ok=True)


def restore(home: Home, backup: Path, *, force: bool = False) -> Path | None:
    """Puts a backup in place, and returns the folder that holds what it replaced. Read-only settings stay."""
    with locked(home, Settings().warehouse.lock_wait_s):
        incoming = Folder(home.path / "restoring")
        shutil.rmtree(incoming.path, ignore_errors=True)
        try:
            _unpack(backup, incoming)
            has_settings = incoming.settings_file.exists()
            restores_settings = has_settings and saving.is_writable(home.settings_file)
            present = history_of(home)
            lost = [*lost_data(present, history_of(incoming))]
            lost += lost_settings(home, incoming) if restores_settings else ()
            if lost and not force:
                raise Refused(
                    f"{backup} was not restored, because it would discard:\n" + "".join(f"- {one}\n" for one in lost),
                    Flag("force", "Restore it anyway <how>."),
                )
            _continue_from(present, incoming)
            saved_copy = _save_replaced(home)
            home.published.mkdir(exist_ok=True)
            (home.published / PENDING).touch()
            if restores_settings:
                _put_settings(incoming, home, saved_copy)
            Path(f"{home.warehouse_file}.wal").unlink(missing_ok=True)
            incoming.warehouse_file.replace(home.warehouse_file)
            database.restore_from(home, incoming)
        except OSError as error:
            raise Refused(
                f"Could not restore {backup}: {error}. Nothing was changed. Check the paths and the free space."
            ) from None
        finally:
            shutil.rmtree(incoming.path, ignore_errors=True)
    if has_settings and not restores_settings:
        home.warn(f"{home.settings_file} is read-only, so it stays as it is. The backup's copy is in {backup}.")
    try:
        with open_writer(home) as writer:
            writer.publish()
    except Refused as refusal:
        # Without this, reports would go on showing the data that was replaced.
        (home.published / POINTER).unlink(missing_ok=True)
        warn_unpublished(home, refusal)
    return saved_copy


def _continue_from(present: History, incoming: Folder) -> None:
    """Ids are never reused. Nor are the published tables, since the backup's history may differ from theirs."""
    try:
        with connected(incoming, Settings()) as con:
            con.execute(
                "update raw.about set warehouse_id = uuid()::varchar, last_load_id = greatest(last_load_id, ?), "
                "last_statement_id = greatest(last_statement_id, ?)",
                present.last_ids,
            )
            con.execute("checkpoint raw")
    except duckdb.Error as error:
        raise OSError(str(error).splitlines()[0]) from None


def _put_settings(incoming: Folder, home: Folder, saved_copy: Path | None) -> None:
    """Written in place, since the file may be a link or a mount."""
    had_settings = home.settings_file.exists()
    try:
        shutil.copyfile(incoming.settings_file, home.settings_file)
    except OSError:
        if saved_copy and had_settings:
            shutil.copyfile(Folder(saved_copy).settings_file, home.settings_file)
        else:
            home.settings_file.unlink(missing_ok=True)
        raise


def _unpack(backup: Path, into: Folder) -> None:
    try:
        with zipfile.ZipFile(backup) as archive:
            archive.extract(into.warehouse_file.name, into.path)
            for name in {into.settings_file.name, into.api_file.name} & {*archive.namelist()}:
                archive.extract(name, into.path)
        with closing(duckdb.connect()) as con:
            con.execute(f"attach {literal(into.warehouse_file)} as raw (type duckdb)")
            refuse_newer(con.execute("select format_version from raw.about").fetchall()[0][0], backup)
    except (zipfile.BadZipFile, KeyError, duckdb.Error) as error:
        if "Could not write" in str(error):
            raise OSError(str(error).splitlines()[0]) from None
        raise Refused(
            f"{backup} is not a complete Goodspend backup ({error}). Nothing was changed. Try another backup."
        ) from None


def _save_replaced(home: Home) -> Path | None:
    present = [*home.path.glob(f"{home.warehouse_file.name}*"), *home.path.glob(home.settings_file.name)]
    if not present:
        return None
    saved_copy = home.path / f"before-restore-{now():%Y%m%dT%H%M%S}-{os.getpid()}"
    saved_copy.mkdir(exist_ok=True)
    try:
        for file in present:
            shutil.copyfile(file, saved_copy / file.name)
    except OSError:
        shutil.rmtree(saved_copy)
        raise
    return saved_copy
