"""Ambiguities in a file. The command line names the flag that resolves each, and the upload page asks."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from models.core.errors import Flag, Message, Refused


@dataclass(frozen=True)
class Question:
    option: str
    """The field of `ReadOptions` that takes the answer."""
    text: str
    answers: Mapping[str, str]
    """Each answer, and what it means in words."""
    row: int | None = None
    word: str | None = None
    """For `values`: the file's word."""

    @property
    def fix(self) -> Flag:
        if self.word is not None:
            first, *others = self.answers
            pair = shlex.quote(f"{self.word if self.word.isprintable() else 'WORD':.60}={first}")
            return Flag(f"value {pair} (or {', '.join(others)})", "Say what it means <how>.")
        flag = self.option.replace("_", "-")
        ways = [f"{flag} {shlex.quote(one)}" + f" ({label})" * (label != one) for one, label in self.answers.items()]
        return Flag(" or --".join(ways), "Choose <how>.")


class AmbiguousFile(Refused):
    def __init__(self, name: str, questions: Sequence[Question], place: str = "row") -> None:
        self.questions = questions
        causes = [f"{name}{f', {place} {one.row}' if one.row else ''}: {one.text}." for one in questions]
        super().__init__(Message.lines(Message(cause, one.fix) for cause, one in zip(causes, questions, strict=True)))
