from collections.abc import Iterable

from models.core.errors import Message


def some_of(names: Iterable[object], most: int = 5) -> str:
    """The first few names, joined for a message."""
    listed = [str(name) for name in names]
    return ", ".join(listed[:most]) + (f" and {len(listed) - most:,} more" if len(listed) > most else "")


def counted(count: float, noun: str) -> str:
    return f"{count:,.10g} {noun}{'' if count == 1 else 's'}"


def notes_by_name(notes: Iterable[tuple[str, str | None]]) -> list[str]:
    """A line for each different note, headed by the names that it is about."""
    names: dict[str, dict[str, None]] = {}
    for name, note in notes:
        if note:
            names.setdefault(note, {})[name] = None
    return [Message(f"{some_of(own, 8)}:", note) for note, own in names.items()]
