"""A statement as one HTML file that needs nothing else, with each department and team on a page of its own."""

from pathlib import Path

from jinja2 import Environment, StrictUndefined

from models.statements import months
from models.statements.statement import Statement


def as_html(statement: Statement) -> str:
    templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    templates.filters["figure"] = lambda number: "" if number is None else f"{number:,.2f}"
    template = templates.from_string(Path(__file__).with_name("statement.html").read_text(encoding="utf-8"))
    parts = statement.each_department() if statement.is_by_department and statement.lines else [statement]
    month = months.in_words(statement.month)
    return template.render(statement=statement, parts=parts, month=month, headings=statement.terms.headings)
