"""A statement as a workbook: the summary, the policy in words, and a sheet for each team."""

import io
import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from xlsxwriter import Workbook

from models.core.home import Progress
from models.statements import bridge, months
from models.statements.statement import NO_DEPARTMENT, NO_LABEL, Statement

_HEADER_COLOR, _NOTE_COLOR, _BORDER_COLOR = "#1F2937", "#6B7280", "#D1D5DB"
_MONEY = "#,##0.00;-#,##0.00"
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 15, "valign": "vcenter"},
    "note": {"font_color": _NOTE_COLOR},
    "head": {"bold": True, "font_color": "white", "bg_color": _HEADER_COLOR, "text_wrap": True, "valign": "vcenter"},
    "row": {"bottom": 1, "bottom_color": _BORDER_COLOR, "text_wrap": True},
    "total": {"bold": True, "top": 1, "bottom": 6},
}
Cell = str | Decimal | None


def as_workbook(statement: Statement, progress: Progress) -> bytes:
    file, teams = io.BytesIO(), statement.each_team()
    widths = [24, 16, *[16] * (len(statement.terms.headings) + 1)]
    with _Book(file) as book:
        if statement.closure:  # or the time of the export would be in the file
            book.set_properties({"created": statement.closure.closed_at})
        _summary(_Sheet(book, "Summary", widths), statement)
        _policy(_Sheet(book, "Policy", [22, 110]), statement)
        for department in statement.each_department() if statement.is_by_department else ():
            _summary(_Sheet(book, department.only_department or "", widths), department)
        for done, team in enumerate(teams):
            if done % 50 == 0:
                progress("Laying out the teams' sheets", done, len(teams))
            _team(_Sheet(book, team.only_team or "", [24, 44, 17, 26, 13, 15, 15]), team)
        progress("Saving the workbook", 0, 1)
    progress("Saving the workbook", 1, 1)
    return file.getvalue()


class _Book(Workbook):  # type: ignore[misc]
    """Its sheets share their formats, and take the nearest name that Excel allows."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, {"in_memory": True})
        kinds = {False: {"num_format": "@"}, True: {"num_format": _MONEY, "align": "right"}}
        self.styles = {
            (style, is_number): self.add_format({"valign": "top"} | properties | kind)
            for style, properties in _STYLES.items()
            for is_number, kind in kinds.items()
        }
        self._taken = {"history"}  # Excel keeps this name for itself
        self._counts: Counter[str] = Counter()

    def unique_name(self, name: str) -> str:
        """Excel allows 31 characters, forbids some, and ignores case."""
        unique = plain = re.sub(r"[\[\]:*?/\\\x00-\x1f\U00010000-\U0010ffff]", "_", name)[:31].strip("' ") or "Team"
        while unique.lower() in self._taken:
            self._counts[plain[:25]] += 1
            number = f" ({self._counts[plain[:25]] + 1})"
            unique = plain[: min(25, 31 - len(number))] + number
        self._taken.add(unique.lower())
        return unique

    def _check_sheetname(self, sheetname: str, is_chartsheet: bool = False) -> str:
        # XlsxWriter compares each name with all before it, which is slow for thousands.
        return sheetname


class _Sheet:
    """Writes row after row. Text is always written as text, whatever it looks like."""

    def __init__(self, book: _Book, name: str, widths: Sequence[int]) -> None:
        self.sheet, self.widths, self.next_row = book.add_worksheet(book.unique_name(name)), widths, 0
        self.formats = book.styles
        self.sheet.hide_gridlines(2)
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)
        self.sheet.set_footer("&L&A&RPage &P of &N")
        for column, width in enumerate(widths):
            self.sheet.set_column(column, column, width)

    def add(self, style: str, *cells: Cell, numbers_from: int = 99) -> None:
        for column, cell in enumerate(cells):
            cell_format = self.formats[style, column >= numbers_from]
            if cell is None:
                self.sheet.write_blank(self.next_row, column, None, cell_format)
            elif isinstance(cell, str):
                self.sheet.write_string(self.next_row, column, cell, cell_format)
            else:
                self.sheet.write_number(self.next_row, column, float(cell), cell_format)
        self.next_row += 1

    def heading(self, title: str, statement: Statement, *notes: str) -> None:
        terms = statement.terms
        self.sheet.set_row(0, 26)
        self.add("title", f"{title}, {months.in_words(statement.month)}")
        self.add("note", f"{statement.reference} from {terms.issuer}. {statement.status_text}")
        self.add("note", " ".join((f"Amounts in {terms.currency}; days in {terms.timezone}.", *notes)))
        self.add("note")

    def table(self, head: Sequence[str], rows: Sequence[Sequence[Cell]], numbers_from: int) -> None:
        self.sheet.set_row(self.next_row, 32)
        self.add("head", *head, numbers_from=numbers_from)
        for row in rows:
            # Not every spreadsheet makes a row tall enough for its wrapped text.
            texts = [(cell, width) for cell, width in zip(row, self.widths, strict=False) if isinstance(cell, str)]
            lines = max((len(textwrap.wrap(text, width)) for text, width in texts), default=1)
            self.sheet.set_row(self.next_row, 15 * max(lines, 1) + 1)
            self.add("row", *row, numbers_from=numbers_from)


def _summary(sheet: _Sheet, statement: Statement) -> None:
    sheet.heading(statement.only_department or "Chargeback", statement)
    head = [*(term.label for term in statement.terms.headings.values()), "Total"]
    cells: list[list[Any]] = [list(row.values()) for row in statement.summary()]
    if statement.label or statement.is_by_department:
        title, nameless = (statement.label, NO_LABEL) if statement.label else ("Department", NO_DEPARTMENT)
        sheet.table([title, "", *head], [[name or nameless, None, *money] for name, *money in cells], 2)
    else:
        sheet.table(["Team", "Cost centre", *head], cells, 2)
    sheet.add("total", "Total", None, *statement.by_heading().values(), statement.total, numbers_from=2)
    if statement.bridge:
        sheet.add("note")
        steps, titles = [*bridge.INVOICE_STEPS], ["", "OpenCost"]
        if bridge.has_price_steps(statement.bridge):
            priced = bridge.price_steps(statement.bridge)
            names = dict(zip(bridge.PRICE_STEPS, ("OpenCost", "Time", "Shared GPUs", "Rates", "Currency"), strict=True))
            steps, titles = [*priced, *steps], ["Billed in", *(names[step] for step in priced), "Ledger"]
        rows: list[list[Any]] = [
            [row["cluster"], row.get("billed_in"), *map(row.get, steps)] for row in statement.bridge
        ]
        sheet.table(["Cluster", *titles, "Adjustment", "Rounding", "Charged", "Invoiced"], rows, 2)
    items: list[list[Any]] = [[row["cluster"], *item] for row in statement.bridge for item in row["items"].items()]
    if items:
        sheet.add("note")
        sheet.table(["Cluster", "Invoice item", "Amount"], items, 2)
    if statement.closure:
        sheet.add("note")
        sheet.add("note", f"SHA-256 {statement.closure.digest}")


def _policy(sheet: _Sheet, statement: Statement) -> None:
    sheet.heading("Who pays for what", statement)
    sheet.table(["Cost", "Policy"], list(statement.terms.policy.items()), 2)
    sheet.add("note")
    sheet.table(["Column", "Meaning"], list(statement.terms.headings.values()), 2)


def _team(sheet: _Sheet, team: Statement) -> None:
    first = team.lines[0]
    accounts = f"Cost centre {first.cost_center or 'not set'}; account {first.gl_account or 'not set'}."
    sheet.heading(first.team, team, accounts)
    rows = [
        [
            *(line.service, line.workload or line.cluster, team.terms.headings[line.heading].label, line.reason),
            *(line.gpu_hours or None, line.rate, line.amount),
        ]
        for line in team.lines
    ]
    header_row = sheet.next_row
    sheet.table(["Service", "Workload or cluster", "Family", "State", "GPU-hours", "Per GPU-hour", "Amount"], rows, 4)
    sheet.sheet.freeze_panes(header_row + 1, 0)
    sheet.sheet.repeat_rows(header_row)
    sheet.add("total", "Total", *[None] * 5, team.total, numbers_from=4)
