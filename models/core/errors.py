"""Errors and messages: a cause in plain text, and remedies that each surface words for itself."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Self


@dataclass(frozen=True)
class Remedy:
    """A sentence of advice. Each surface replaces its `<how>` with its own way to do `name`."""

    name: str
    advice: str
    on_command_line: ClassVar[str]

    def with_how(self, how: str) -> str:
        return self.advice.replace("<how>", how)

    def __str__(self) -> str:
        return self.with_how(self.on_command_line.format(self.name))


class Command(Remedy):
    on_command_line = "with `goodspend {}`"


class Flag(Remedy):
    on_command_line = "with --{}"


class Setting(Remedy):
    on_command_line = "under [{}]"


class Message(str):
    """Text as the command line words it. Pass it on whole, or as a part of another: an f-string loses its remedies."""

    parts: list[str | Remedy]

    def __new__(cls, *parts: object) -> Self:
        flat: list[str | Remedy] = []
        for part in (part for part in parts if part not in (None, "")):
            part = Message(*part.args) if isinstance(part, Refused) else part
            flat += part.parts if isinstance(part, Message) else [part if isinstance(part, Remedy) else str(part)]
        spaced = (text if text.endswith("\n") else f"{text} " for text in map(str, flat))
        message = super().__new__(cls, "".join(spaced).replace(" \n", "\n").removesuffix(" "))
        message.parts = flat
        return message

    @classmethod
    def lines(cls, messages: Iterable[object]) -> Self:
        return cls(*[part for message in messages for part in ("\n", message)][1:])

    def to_json(self) -> list[Any]:
        return [one if isinstance(one, str) else [type(one).__name__, one.name, one.advice] for one in self.parts]

    @classmethod
    def from_json(cls, stored: str | list[Any]) -> Self:
        remedies = {remedy.__name__: remedy for remedy in Remedy.__subclasses__()}
        parts = [stored] if isinstance(stored, str) else stored
        return cls(*(one if isinstance(one, str) else remedies[one[0]](*one[1:]) for one in parts))

    def worded(self, word: Callable[[Remedy], str]) -> str:
        """As another surface words it. `word` returns "" for a remedy that cannot be followed there."""
        return str(Message(*(word(part) if isinstance(part, Remedy) else part for part in self.parts)))


class Refused(Exception):
    """An error that the user can fix: `Refused("There is no load 7.", Command("loads", "List them <how>."))`."""

    def __str__(self) -> str:
        return str(Message(self))


class InvalidParameter(Refused):
    """A report was called wrongly. `name` is the parameter's, without dashes."""

    def __init__(self, name: str | None, cause: str) -> None:
        super().__init__(cause)
        self.name = name


class Busy(Refused):
    """Another writer holds the warehouse."""


class Unwritable(Refused):
    """The home's disk is full, or may not be written to."""
