"""Sums a bill's lines in DuckDB, so that their number does not matter."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import duckdb

from ingest.files.headers import listed, resolve_columns
from ingest.files.input_file import InputFile
from ingest.files.options import ReadOptions
from ingest.files.spool import read_rows, write_rows
from ingest.files.table import Table, as_text, header_key
from ingest.files.workspace import workspace
from models.core import sql
from models.core.errors import Flag, Refused
from models.core.kinds import KINDS
from models.core.settings import Settings
from models.core.sql import Row, literal

COLUMNS = {"month": "BillingPeriodStart", "amount": "BilledCost", "currency": "BillingCurrency"}
_TAG_COLUMNS = ("Tags", "x_Tags", "x_Labels")
_CLUSTER_TAGS = ("aws:eks:cluster-name", "eks:cluster-name", "goog-k8s-cluster-name", "aks-managed-cluster-name")
_TAG = (
    r"""(?i)(?:[{,]|key["']?\s*:)\s*["']?(?:KEYS)["']?\s*(?:,\s*["']?value["']?\s*)?"""
    r"""[:=]\s*["']?(?:(?:null|none)\s*[,}]|([^"',}]*))"""
)
_SUMS = Path(__file__).with_suffix(".sql")


class Bill:
    def __init__(self, file: InputFile, options: ReadOptions, settings: Settings) -> None:
        assert file.table
        file.used_options.add("map")
        self.table, self.name, self.options, self.settings = file.table, file.name, options, settings
        self.positions = {header_key(header): at for at, header in enumerate(file.table.headers)}
        self.read: set[int] = set()

    def sums(self) -> list[Row]:
        mapped = COLUMNS | resolve_columns(self.options.map, KINDS["invoices"], "--map")
        values = {ours: self._value(theirs) for ours, theirs in mapped.items() if theirs}
        constants = resolve_columns(self.options.set, KINDS["invoices"], "--set")
        values |= {ours: literal(constant) for ours, constant in constants.items()}
        values["cluster"] = values.get("cluster") or self._cluster()
        lines = ", ".join(f"{values.get(name, 'null')}::varchar as {name}" for name in (*COLUMNS, "cluster", "item"))
        excluded = [
            f"lower({self._value(column)}) in {literal([one.strip().lower() for one in words])}"
            for column, words in self.options.leave_out.items()
        ]
        is_wanted = f"({' or '.join([*excluded, 'false'])}) is not true"
        with workspace(self.settings.zone) as con:
            con.execute("set session preserve_insertion_order = false")

            def summed(source: str) -> list[Row]:
                con.execute(f"create or replace view lines as select {lines} from ({source}) where {is_wanted}")
                return sql.fetch(con.execute(_SUMS.read_text(encoding="utf-8")))

            found = None
            if scan := self.table.scan(sorted(self.read)):
                with suppress(duckdb.InvalidInputException):  # the slower way names the row at fault
                    found = summed(scan)
            found = summed(self._copied(self.table)) if found is None else found
        for row in found:
            if row["unreadable"]:
                raise Refused(
                    f"{self.name}: {mapped['amount']} {row['unreadable'][:60]!r} is not a plain number, as FOCUS "
                    "requires. Export the bill again, without saving it from a spreadsheet."
                )
            if row["amount"] and not row["currency"]:
                raise Refused(
                    f"{self.name}: a line has no {mapped['currency']}. Export it again.",
                    Flag("set currency=CODE", "Or give the currency <how>."),
                )
        return found

    def _cluster(self) -> str:
        """The first cluster in the settings whose conditions a line meets. With no conditions, the cloud's own tag."""
        cases = [
            f"when {self._meets(conditions)} then {literal(name)}"
            for name, cluster in self.settings.clusters.items()
            for conditions in ([cluster.focus] if isinstance(cluster.focus, dict) else cluster.focus)
        ]
        return f"(case {' '.join(cases)} end)" if cases else self._tag(_CLUSTER_TAGS)

    def _meets(self, conditions: Mapping[str, str]) -> str:
        def fits(theirs: str, wanted: str) -> str:
            pattern = ".*".join(map(re.escape, wanted.strip().split("*")))
            return f"regexp_full_match({self._value(theirs, or_null=True)}, {literal(pattern)}, 'i')"

        return " and ".join(fits(*condition) for condition in conditions.items()) or "false"

    def _value(self, theirs: str, or_null: bool = False) -> str:
        if (at := self.positions.get(header_key(theirs))) is not None:
            self.read.add(at)
            return f"nullif(nullif(trim(c{at}), ''), 'NULL')"
        if theirs.lower().startswith("tags."):
            return self._tag([theirs[5:]])
        if or_null and theirs.startswith("x_"):  # another cloud's own column
            return "null::varchar"
        raise Refused(f"{self.name} has no column {theirs!r}. It has: {listed(self.table.headers)}.")

    def _tag(self, keys: Sequence[str]) -> str:
        """Tags come as a JSON object, a Parquet map, a list of keys and values, or a column each."""
        pattern = _TAG.replace("KEYS", "|".join(map(re.escape, keys)))
        own = [self._value(f"Tags.{key}") for key in keys if header_key(f"Tags.{key}") in self.positions]
        held = [
            f"nullif(regexp_extract({self._value(column)}, {literal(pattern)}, 1), '')"
            for column in _TAG_COLUMNS
            if header_key(column) in self.positions
        ]
        return f"coalesce({', '.join([*own, *held, 'null::varchar'])})"

    def _copied(self, table: Table) -> str:
        def cells() -> Iterator[list[str]]:
            for row in table.rows():
                if row.fault:
                    raise Refused(f"{self.name}, {table.place} {row.number}: {row.fault}.")
                yield [as_text(row.cells[at]) for at in sorted(self.read)]

        self._copy = write_rows(cells())  # the file lasts as long as something refers to it
        return f"from {read_rows(self._copy, {f'c{at}': 'varchar' for at in sorted(self.read)})}"
