"""From a file as it was saved to its content, unpacked."""

import bz2
import errno
import gzip
import lzma
import struct
import sys
import tarfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from ingest.files import limits
from ingest.files.scratch import scratch_file
from models.core.errors import Refused
from models.core.names import some_of

if sys.version_info >= (3, 14):
    import zipfile

    from compression import zstd
else:
    from backports import zstd
    from backports.zstd import zipfile

ZIP, PARQUET, OLD_EXCEL = b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0"
_TAR = (b"ustar\x00", b"ustar ")
_OPENERS: dict[bytes, Callable[[BinaryIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": zstd.open,
}
_CORRUPTION_ERRORS = (
    *(EOFError, OSError, UnicodeError, struct.error),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile, zstd.ZstdError, tarfile.TarError),
    RuntimeError,  # zipfile's, for a password
)


def start_of(path: Path, size: int = 8) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def chunks(file: Any) -> Iterator[bytes]:
    with file:
        yield from iter(lambda: file.read(1 << 20), b"")


def unpacked(path: Path, name: str) -> Path:
    if not path.is_file():  # a pipe can be read only once
        path = saved(chunks(path.open("rb")), name, lambda: limits.FILE_BYTES)
    if path.stat().st_size > limits.FILE_BYTES:
        raise limits.too_large(name, "the file", limits.FILE_BYTES)
    most = limits.max_unpacked(path.stat().st_size)
    for _ in range(3):
        with rejecting_corruption(name), path.open("rb") as file:
            if (content := _open_content(file, start_of(path, 512), name)) is None:
                return path
            # Compared with the bytes read so far, so that a decompression bomb is stopped early.
            path = saved(chunks(content), name, lambda: min(most, limits.max_unpacked(file.tell())))
    raise Refused(f"{name} is an archive within an archive. Unpack it, and load what is inside.")


@contextmanager
def rejecting_corruption(name: str) -> Iterator[None]:
    try:
        yield
    except _CORRUPTION_ERRORS as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):  # a disk error
            raise
        raise Refused(f"{name} is truncated or damaged ({error}). Download or export it again.") from None


def archive(file: Path | BinaryIO) -> tuple[zipfile.ZipFile, dict[str, int]]:
    """A zip archive, and the unpacked size of each file in it."""
    opened = zipfile.ZipFile(file)
    files = (one for one in opened.infolist() if not one.is_dir() and "__MACOSX" not in one.filename)
    return opened, {one.filename: one.file_size for one in files}


def saved(content: Iterable[bytes], name: str, limit: Callable[[], int]) -> Path:
    path = scratch_file()
    with path.open("wb") as file:
        for chunk in content:
            if file.tell() + len(chunk) > limit():
                raise limits.too_large(name, "the unpacked size", limit(), "Unpack it yourself, or split it.")
            file.write(chunk)
    return path


def _open_content(file: BinaryIO, start: bytes, name: str) -> Any:
    if start[257:263] in _TAR:
        return _only_member(tarfile.TarFile(fileobj=file), name)
    if not start.startswith(ZIP):
        return next((open_(file) for mark, open_ in _OPENERS.items() if start.startswith(mark)), None)
    opened, members = archive(file)
    is_wrapper = len(members) == 1 and "_journal/start.json" not in members
    return opened.open(next(iter(members))) if is_wrapper else None


def _only_member(tar: tarfile.TarFile, name: str) -> Any:
    """macOS adds a `._` file beside each."""
    files = [one for one in tar if one.isfile() and not Path(one.name).name.startswith("._")]
    if len(files) != 1:
        listed = some_of([one.name for one in files], 3) or "no file"
        raise Refused(f"{name} is a tar archive that holds {listed}. Unpack it, and load what is inside.")
    return tar.extractfile(files[0])
