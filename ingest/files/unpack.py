"""From a file as it was saved to its content: unpacked, and in UTF-8 if it is text."""

import bz2
import codecs
import gzip
import logging
import lzma
import re
import struct
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import zstandard

from ingest.files import limits
from ingest.files.scratch import scratch_file
from models.core.errors import Refused

CHUNK = 1 << 20
ZIP, PARQUET, OLD_EXCEL = b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0"
_ZSTD, _ZSTD_IN_ZIP = b"\x28\xb5\x2f\xfd", 93
_OPENERS: dict[bytes, Callable[[BinaryIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x19]")
_DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, zipfile.BadZipFile, zstandard.ZstdError)


def start_of(path: Path, size: int = 8) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def chunks_of(path: Path) -> Iterator[bytes]:
    return _chunks(path.open("rb"))


def unpacked(path: Path, name: str) -> Path:
    if not path.is_file():  # a pipe can be read only once
        path = _saved(chunks_of(path), name, lambda: limits.FILE_BYTES)
    if path.stat().st_size > limits.FILE_BYTES:
        raise limits.too_large(name, "the file", limits.FILE_BYTES)
    most = limits.most_unpacked(path.stat().st_size)
    for _ in range(3):
        with refusing_damage(name), path.open("rb") as file:
            if (content := _inside(path, file)) is None:
                return path
            # Held against what has been read so far, so that a bomb is stopped at its start.
            path = _saved(content, name, lambda: min(most, limits.most_unpacked(file.tell())))
    raise Refused(f"{name} is packed several times over. Unpack it, and load what is inside.")


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, NotImplementedError, struct.error, UnicodeError) as error:
        raise Refused(f"{name} is truncated or damaged ({error}). Download or export it again.") from None


def members_of(path: Path) -> list[zipfile.ZipInfo]:
    with zipfile.ZipFile(path) as archive:
        return [one for one in archive.infolist() if not one.is_dir() and "__MACOSX" not in one.filename]


def member_chunks(path: Path, member: zipfile.ZipInfo) -> Iterator[bytes]:
    if member.flag_bits & 1:
        raise NotImplementedError("it needs a password")
    if member.compress_type != _ZSTD_IN_ZIP:
        with zipfile.ZipFile(path) as archive:
            yield from _chunks(archive.open(member))
        return
    with path.open("rb") as file:  # zipfile reads Zstandard only from Python 3.14
        file.seek(member.header_offset + 26)
        file.seek(sum(struct.unpack("<HH", file.read(4))), 1)
        yield from _unzstd([file.read(member.compress_size)])


def within(chunks: Iterable[bytes], name: str, limit: Callable[[], int]) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        if (size := size + len(chunk)) > limit():
            raise limits.too_large(name, "the unpacked size", limit(), "Unpack it yourself, or split it.")
        yield chunk


def as_utf8(path: Path, name: str, encoding: str | None) -> Path:
    start = start_of(path, 4096)
    if start.startswith((ZIP, PARQUET, OLD_EXCEL)):
        return path
    encoding = next((known for mark, known in _MARKS.items() if start.startswith(mark)), encoding)
    if not encoding and start.count(0) > len(start) / 4:
        encoding = "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    elif start.startswith(b"%PDF") or (
        not encoding and len(_CONTROL.findall(start.rstrip(b"\0"))) > 2 + len(start) / 50
    ):
        raise Refused(f"{name} is not a table. Save it as CSV, xlsx, JSON or Parquet.")
    if not encoding and _is_utf8(path):
        return path
    if not encoding:
        logging.getLogger("goodspend").info(
            f"{name} is not UTF-8, so it is read as Windows-1252. If names look wrong, pass --encoding."
        )
    texts = codecs.iterdecode(chunks_of(path), encoding or "utf-8", "strict" if encoding else "windows")
    try:
        return _saved((text.encode() for text in texts), name, lambda: limits.UNPACKED_BYTES)
    except UnicodeError as error:
        raise Refused(f"{name} is truncated, or is not {encoding} text ({error}). Save it again as UTF-8.") from None


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    """Byte by byte, so that a file joined from UTF-8 and Windows parts reads well too."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


codecs.register_error("windows", _as_windows)


def _is_utf8(path: Path) -> bool:
    try:
        if not all(chunk.isascii() for chunk in chunks_of(path)):
            deque(codecs.iterdecode(chunks_of(path), "utf-8"), maxlen=0)
    except UnicodeDecodeError:
        return False
    return True


def _inside(path: Path, file: BinaryIO) -> Iterator[bytes] | None:
    start = start_of(path)
    if start.startswith(_ZSTD):
        return _unzstd(iter(lambda: file.read(4096), b""))
    if start.startswith(ZIP):
        members = members_of(path)
        is_wrapper = len(members) == 1 and members[0].filename != "_journal/start.json"
        file.seek(0, 2)
        return member_chunks(path, members[0]) if is_wrapper else None
    return next((_chunks(open_(file)) for mark, open_ in _OPENERS.items() if start.startswith(mark)), None)


def _unzstd(chunks: Iterable[bytes]) -> Iterator[bytes]:
    frame = None
    for chunk in chunks:
        for offset in range(0, len(chunk), 1024):  # a little at a time: a kilobyte can become 32 MB
            rest = chunk[offset : offset + 1024]
            while rest:
                frame = frame or zstandard.ZstdDecompressor().decompressobj()
                yield frame.decompress(rest)
                rest, frame = (frame.unused_data, None) if frame.eof else (b"", frame)
    if frame:
        raise EOFError("the compressed data ends early")


def _chunks(file: Any) -> Iterator[bytes]:
    with file:
        while chunk := file.read(CHUNK):
            yield chunk


def _saved(chunks: Iterable[bytes], name: str, limit: Callable[[], int]) -> Path:
    path = scratch_file()
    with path.open("wb") as file:
        file.writelines(within(chunks, name, limit))
    return path
