"""How a report is declared: `@report` on a function that takes a snapshot and typed parameters, and returns rows."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeVar, cast, get_args

from app.exports.plain import as_csv, as_json
from app.reports.parameters import FILTERS, Param, filters_of
from models.core.errors import InvalidParameter, Message, Refused
from models.core.filters import Filters

if TYPE_CHECKING:
    from models.published.snapshot import Snapshot

Row = TypeVar("Row", bound=Mapping[str, Any])
Full = TypeVar("Full")
Function = TypeVar("Function", bound=Callable[..., "Result[Any]"])


@dataclass
class Result(Generic[Row]):
    rows: Sequence[Row]
    columns: Sequence[str] = ()
    """The columns of a table for people, and the header of an empty CSV file. CSV and JSON have every column."""
    notes: Sequence[str] = ()
    """Caveats and assumptions. Empty ones are dropped."""
    failed: bool = False
    """The command exits with 1."""
    if_empty: str = "Nothing to show."

    def __post_init__(self) -> None:
        self.notes = [note for note in self.notes if note]

    def export(self, form: str) -> bytes:
        return (as_json(self.rows) if form == "json" else as_csv(self.rows, () if self.rows else self.columns)).encode()


@dataclass
class Analysis(Result[Any], Generic[Full]):
    full: Full = field(kw_only=True)
    """What the rows were taken from, for a page's figures and charts."""


@dataclass(frozen=True)
class Declaration:
    """A function whose parameters, after the first, are annotated with a `Param`."""

    function: Callable[..., Any]

    def parameters(self) -> Iterator[tuple[str, Any, Any, Param]]:
        """The name, type, default and details of each, as a caller gives it. `filters` stands for several."""
        _, *declared = inspect.signature(self.function).parameters.values()
        for one in sorted(declared, key=lambda one: one.name == "filters"):
            kind, *details = get_args(one.annotation) or [one.annotation]
            if kind is Filters:
                for name in details or FILTERS:
                    yield name, str | None if FILTERS[name].parse else list[str] | None, None, FILTERS[name]
            elif details[0].parse:
                yield one.name, str | None if one.default is None else str, one.default, details[0]
            else:
                yield one.name, kind, one.default, details[0]

    def parse(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The function's arguments, from the values of `parameters`."""
        values = dict(given)
        for name, _, _, param in self.parameters():
            if param.parse and values[name] is not None:
                try:
                    values[name] = param.parse(values[name])
                except ValueError as error:
                    raise InvalidParameter(None if param.positional else param.public(name), str(error)) from None
        if "filters" in inspect.signature(self.function).parameters:
            values["filters"] = filters_of(**{name: values.pop(name) for name in FILTERS if name in values})
        return values


@dataclass(frozen=True)
class Report(Declaration):
    function: Callable[..., Result[Any]]
    command: str
    route: str | None
    admin_only: bool
    formats: tuple[str, ...]


REPORTS: dict[str, Report] = {}
"""By the function's name, which is also the MCP tool's."""


def report(
    command: str,
    route: str | None = None,
    *,
    admin_only: bool = False,
    formats: tuple[str, ...] = ("csv", "json"),
    needs_prices: bool = True,
) -> Callable[[Function], Function]:
    """A report with a `route` is also an MCP tool. `admin_only` refuses a team's token, as its page does a member.

    Without `needs_prices`, it also runs on clusters whose GPUs lack a price, so it must show none of their money.
    """

    def register(function: Function) -> Function:
        is_guarded = needs_prices and "filters" in inspect.signature(function).parameters
        function = _leaving_out_unpriced(function) if is_guarded else function
        REPORTS[function.__name__] = Report(function, command, route, admin_only, formats)
        return function

    return register


def _leaving_out_unpriced(function: Function) -> Function:
    by_cluster = any(name == "clusters" for name, *_ in Declaration(function).parameters())

    @wraps(function)
    def guarded(snapshot: "Snapshot", filters: Filters, *args: Any, **named: Any) -> Result[Any]:
        from models.reports.prices.unset import priced_only, question, unset_prices

        if (priced := priced_only(snapshot, filters, by_cluster=by_cluster)) is None:
            raise Refused(question(unset_prices(snapshot, filters)))
        result = function(snapshot, priced, *args, **named)
        if priced != filters:
            left_out = Message("Clusters without a price are left out.", question(unset_prices(snapshot, filters)))
            result.notes = [left_out, *result.notes]
        return result

    return cast(Function, guarded)


def with_parameters(handler: Callable[..., Any], declared: Declaration, annotate: Callable[[str, Param], Any]) -> None:
    """Replaces a handler's `**given` with the declared parameters, for a library that reads signatures."""
    *own, _given = inspect.signature(handler).parameters.values()
    keyword = inspect.Parameter.KEYWORD_ONLY
    added = [
        inspect.Parameter(name, keyword, default=default, annotation=Annotated[kind, annotate(name, param)])
        for name, kind, default, param in declared.parameters()
    ]
    vars(handler)["__signature__"] = inspect.Signature([*added, *(one.replace(kind=keyword) for one in own)])
    handler.__doc__ = declared.function.__doc__
