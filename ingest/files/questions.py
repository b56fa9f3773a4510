"""What a file leaves open. The command line names the flag that settles it, and the upload page asks."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from models.core.errors import Refused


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
    def fix(self) -> str:
        if self.word is not None:
            first, *others = self.answers
            pair = shlex.quote(f"{self.word if self.word.isprintable() else 'WORD':.60}={first}")
            return f"Say what it means with --value {pair} (or {', '.join(others)})."
        flag = "--" + self.option.replace("_", "-")
        ways = [
            f"{flag} {shlex.quote(answer)}" + (f" ({words})" if words != answer else "")
            for answer, words in self.answers.items()
        ]
        return f"Pass {' or '.join(ways)}."


class Unsettled(Refused):
    def __init__(self, name: str, questions: Sequence[Question], place: str = "row") -> None:
        self.questions = questions
        lines = [f"{name}{f', {place} {one.row}' if one.row else ''}: {one.text}. {one.fix}" for one in questions]
        super().__init__("\n".join(lines))
