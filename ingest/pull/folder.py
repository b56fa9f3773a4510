"""A drop folder: each new or changed file is one load. Files are never moved, changed or deleted."""

import hashlib
import json
import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from time import sleep, time

from ingest.files.input_file import InputFile
from ingest.files.options import ReadOptions
from ingest.files.parts import with_parts_joined
from ingest.intake import validate_file
from ingest.remote.feed import PullOptions, Rounds
from ingest.remote.source import Check
from models.core.errors import Message, Refused
from models.core.home import Home
from models.core.kinds import KINDS
from models.core.names import counted
from models.core.settings import Settings
from models.core.settings.sources import Source
from models.operations.current import open_snapshot
from models.operations.writer import BUILD_FAILED
from models.reports import pulls
from models.warehouse.batch import Batch

QUIET_S = 2
"""A file that changed more recently may still be being written."""
FILES_PER_ROUND = 24
_UNFINISHED = (".tmp", ".part", ".partial", ".crdownload", ".swp", "~")
_PART_NUMBER = re.compile(r"(?i)part[-_ ]?\d+(_\d+)?|(?<![0-9a-z])00\d{2,}(?![0-9a-z])")
"""As in `part_0_0001.csv` and `bill-00001.parquet`. A date or a version is not one."""
_FileEntry = dict[str, str]
"""A loaded file's name, size and time, and hash."""
log = logging.getLogger("goodspend")


class FolderFeed:
    is_ordered = False

    def __init__(self, name: str, source: Source, home: Home, settings: Settings) -> None:
        self.name, self.source, self.home, self.settings = name, source, home, settings
        self.warnings: list[str] = []
        self.folder = home.path / Path(source.path or "").expanduser()

    def probe(self) -> list[Check]:
        files = self._files()
        unknown = [file for file in files if not self._kind_of(file)]
        found = Check("found", f"{counted(len(files) - len(unknown), 'file')} in {self.folder}.")
        return [found, *(Check("missing", self._no_kind(file)) for file in unknown[:5])]

    def rounds(self, pull: PullOptions) -> Rounds:
        batches, errors, done = list[Batch](), list[str](), set[Path]()
        loaded = self._loaded_files()
        known = {entry["file"] for entry in loaded if entry["sha256"]}
        for file, entry in self._new(loaded, errors):
            if file in done:
                continue
            try:
                batch, cursor, files = self._read(file, pull), dict[str, object](entry), [file]
                if batch.is_part:
                    done.update(files := self._parts_of(file))
                    cursor = {"parts": [self._entry_of(part) for part in files]}
                    [batch] = with_parts_joined([batch if one == file else self._read(one, pull) for one in files])
                if batch.kind in ("invoices", "outcomes") and known.intersection(map(self._name_of, files)):
                    batch = replace(batch, replace=True)  # a changed file replaces its earlier version
                # Without a digest it is always stored, along with its cursor.
                batches.append(replace(batch, digest=None, cursor=json.dumps(cursor)))
            except Refused as refusal:
                errors.append(Message(refusal))
            if len(batches) == FILES_PER_ROUND:
                yield batches
                batches = []
        yield batches
        if errors:
            raise Refused(Message.lines(errors))

    def _loaded_files(self) -> list[_FileEntry]:
        """Entries of an undone load have no hash, so its files are left alone until they are saved again."""
        loaded = []
        for row in pulls.folder_marks(open_snapshot(self.home), self.name, BUILD_FAILED):
            cursor, blank = json.loads(row["cursor"]), {"sha256": ""} if row["is_undone"] else {}
            loaded += [entry | blank for entry in cursor.get("parts", [cursor]) if "file" in entry]
        return loaded

    def _new(self, loaded: list[_FileEntry], errors: list[str]) -> Iterator[tuple[Path, _FileEntry]]:
        """The new and changed files. An unchanged one must not be read again, since it would overwrite newer ones."""
        latest, contents = {entry["file"]: entry for entry in loaded}, {entry["sha256"] for entry in loaded}
        for file in self._files():
            name = self._name_of(file)
            try:
                if latest.get(name, {}).get("stamp") == (stamp := _stamp(file)):
                    continue
                if not _is_stable(file, stamp):
                    log.info("%s: %s is still being written, and is left for the next pull.", self.name, name)
                    continue
                entry = self._entry_of(file)
            except OSError as error:
                errors.append(f"{name}: {error.strerror}. Check its permissions.")
                continue
            if not (latest[name]["sha256"] == entry["sha256"] if name in latest else entry["sha256"] in contents):
                yield file, entry

    def _entry_of(self, file: Path) -> _FileEntry:
        stamp = _stamp(file)
        with file.open("rb") as content:
            sha256 = hashlib.file_digest(content, "sha256").hexdigest()
        return {"file": self._name_of(file), "stamp": stamp, "sha256": sha256}

    def _parts_of(self, file: Path) -> list[Path]:
        """The files of one export: they lie side by side, and their names differ only in a part number."""
        name = _PART_NUMBER.sub("", file.name)
        if name == file.name:
            return [file]
        siblings = (one for one in self._files() if one.parent == file.parent and one.name != name)
        return sorted(one for one in siblings if _PART_NUMBER.sub("", one.name) == name)

    def _read(self, file: Path, pull: PullOptions) -> Batch:
        if not (kind := self._kind_of(file)):
            raise Refused(self._no_kind(file))
        options = ReadOptions(source=self.name, replace=pull.replace)
        if self.source.mapping:
            options = options.using(self.source.mapping, kind, self.settings)
        opened = InputFile(file, options, self._name_of(file))
        return validate_file(opened, kind, self.settings, options).accepted(options.skip_bad_rows)

    def _files(self) -> list[Path]:
        """The oldest first, so that the newest wins."""
        if not self.folder.is_dir():
            raise Refused(f"There is no folder {self.folder}. Create it, or correct the source's path.")
        files = [
            file
            for file in self.folder.rglob("*")
            if file.is_file()
            and not file.name.endswith(_UNFINISHED)
            and not any(part.startswith((".", "_", "~$")) for part in file.relative_to(self.folder).parts)
        ]
        return sorted(files, key=lambda file: (file.stat().st_mtime_ns, file))

    def _name_of(self, file: Path) -> str:
        return file.relative_to(self.folder).as_posix()

    def _kind_of(self, file: Path) -> str | None:
        name = self._name_of(file).lower()
        return self.source.kind or next((kind for kind in KINDS if name.startswith(kind)), None)

    def _no_kind(self, file: Path) -> str:
        return (
            f"The kind of {self._name_of(file)} is unknown. Put it in a subfolder named after its kind, "
            f"or start its name with the kind: {', '.join(KINDS)}."
        )


def _stamp(file: Path) -> str:
    status = file.stat()
    return f"{status.st_size}:{status.st_mtime_ns}"


def _is_stable(file: Path, stamp: str) -> bool:
    sleep(min(max(file.stat().st_mtime + QUIET_S - time(), 0), QUIET_S))
    return _stamp(file) == stamp
