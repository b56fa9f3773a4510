"""Parses the values that DuckDB could not, by the conventions seen in the file. Ambiguities become questions."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from ingest.files import numbers, times
from ingest.files.headers import Field
from ingest.files.options import ReadOptions
from ingest.files.questions import Question
from ingest.files.rules import NUMERIC
from ingest.files.words import choices_of
from models.core.settings import Settings

UnparsedValue = tuple[Field, str, int]
"""A field, its text and the first row that has it."""
_MAX_QUESTIONS, _MAX_LENGTH = 25, 100


@dataclass
class ValueParser:
    options: ReadOptions
    settings: Settings
    meanings: Mapping[str, Mapping[str, str]]
    hints_at_decimal_comma: bool
    conventions: dict[str, set[str]] = field(default_factory=dict)
    """By column, the decimal marks and the orders of day and month that some value of it needs."""
    questions: dict[object, Question] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._zone = self.options.zone(self.settings)

    def learn(self, values: Iterable[UnparsedValue]) -> None:
        for one, text, _ in values:
            # A date that starts with its year, or is dotted, reads one way only and so shows nothing.
            if one.column.type in NUMERIC or (not choices_of(one.column) and _may_need_an_order(text)):
                with suppress(ValueError):
                    if len(found := self._readings(one, text)) == 1:
                        self.conventions.setdefault(one.name, set()).update(found)

    def unambiguous(self, values: Iterable[UnparsedValue]) -> dict[str, str]:
        """The canonical form of each text that has exactly one. It asks no questions."""
        trial, found = replace(self, questions={}), {}
        for _, text, meaning, _ in trial.read(values):
            if meaning and not trial.questions:
                found[text] = meaning
            trial.questions.clear()
        return found

    def read(self, values: Iterable[UnparsedValue]) -> Iterator[tuple[str, str, str, str]]:
        """For each value: its column, its text, and either its canonical form or why it has none."""
        for one, text, row in values:
            try:
                yield one.name, text, self._canonical(one, text, row), ""
            except ValueError as reason:
                yield one.name, text, "", f"{one.name} {text[:60]!r} {reason}"

    def _readings(self, one: Field, text: str) -> dict[str, Any]:
        if len(text) > _MAX_LENGTH:
            raise ValueError(f"is too long for a {'number' if one.column.type in NUMERIC else 'time'}")
        if one.column.type not in NUMERIC:
            return times.month_readings(text) if one.column.type == "month" else times.readings(text)
        currency = (one.currency or self.settings.currency) if one.column.type == "money" else None
        found = numbers.readings(text, one.name, one.unit, currency)
        if any(abs(number) >= 10**15 for number in found.values()):
            raise ValueError("is too large to be real")
        if one.column.type == "integer":
            found = {mark: number for mark, number in found.items() if number == int(number)}
        if not found:
            raise ValueError("is not a whole number")
        return found

    def _canonical(self, one: Field, text: str, row: int) -> str:
        if choices := choices_of(one.column):
            return self._word(one, text, row, choices)
        found = self._readings(one, text)
        if one.column.type in NUMERIC:
            number: Decimal = self._choose("decimal", ("point", "comma"), found, one, text, row)
            return f"{number:f}"
        moment: datetime = self._choose("dates", times.ORDERS, found, one, text, row)
        if one.column.type in ("month", "day"):
            times.utc_candidates(moment, UTC)
            return f"{moment:%Y-%m}" if one.column.type == "month" else f"{moment:%Y-%m-%d}"
        first, second = times.utc_candidates(moment, UTC if one.is_in_utc else self._zone)
        if first != second and not self.options.repeated_hour:
            answers = {"first": f"{first:%H:%M} UTC", "second": f"{second:%H:%M} UTC"}
            cause = f"{one.name} {text!r} happened twice in {self._zone}, as the clocks went back"
            self.questions.setdefault("repeated_hour", Question("repeated_hour", cause, answers, row))
        return str(second if self.options.repeated_hour == "second" else first)

    def _choose(
        self, option: str, ways: tuple[str, ...], found: dict[str, Any], one: Field, text: str, row: int
    ) -> Any:
        first, *others = found.values()
        if others == [first]:
            return first
        chosen = getattr(self.options, option)
        if chosen and chosen not in found:
            raise ValueError(f"does not match the chosen {option}, {chosen}")
        if not others:
            return first
        conventions = self.conventions.get(one.name) or set[str]().union(*self.conventions.values())
        fitting = [chosen] if chosen else [way for way in ways if way in conventions]
        is_plain = "." in text and one.column.type in ("number", "money") and not self.hints_at_decimal_comma
        if is_plain and not fitting:
            fitting = ["point"]
        if len(fitting) == 1:
            return found[fitting[0]]
        answers = {way: _describe(value) for way, value in found.items()}
        problem = "is ambiguous" + (", and the file has both kinds" if fitting else "")
        self.questions.setdefault(option, Question(option, f"{one.name} {text!r} {problem}", answers, row))
        return first

    def _word(self, one: Field, text: str, row: int, choices: tuple[str, ...]) -> str:
        spaced = unicodedata.normalize("NFKC", text).lower().replace("_", " ").replace(",", ".")
        word = " ".join(spaced.strip("[]().!*'\ufe0f").split())
        if meaning := self.meanings[one.name].get(word):
            return meaning
        if len(self.questions) < _MAX_QUESTIONS:
            cause = f"{one.name} {text[:60]!r} is not a recognised value"
            question = Question("values", cause, {choice: choice for choice in choices}, row, text)
            self.questions.setdefault((one.name, text.lower()), question)
        raise ValueError(f"is not one of {', '.join(choices)}")


def _may_need_an_order(text: str) -> bool:
    return not text[:4].isdigit() and "." not in text[:3]


def _describe(value: datetime | Decimal) -> str:
    return f"{value.day} {value:%B %Y}" if isinstance(value, datetime) else f"{value.normalize():f}"
