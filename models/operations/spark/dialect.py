"""Carries the ledger's SQL over from DuckDB to Spark."""

import re
from functools import cache

import sqlglot
from sqlglot import exp

from models.core import sql


def for_spark(statement: str) -> str:
    tree = _all_expanded(sqlglot.parse_one(statement, read="duckdb"))
    for window in tree.find_all(exp.Window):
        if not window.args.get("order"):
            _order_explicitly(window)
    for table in tree.find_all(exp.CTE):
        table.set("materialized", None)
        table.this.set("order", None)
    return tree.sql("spark", comments=False)


def _all_expanded(tree: exp.Expr) -> exp.Expr:
    # Innermost first, so that a macro's arguments are expanded before they are copied into it.
    for call in reversed(list(tree.find_all(exp.Anonymous))):
        call.replace(_expanded(call))
    return tree


def _expanded(call: exp.Anonymous) -> exp.Expr:
    if call.name == "hash":
        # Spark's own hash has 32 bits and skips nulls, so that (a, null) would equal (null, a).
        values = ", ".join(argument.sql("spark") for argument in call.expressions)
        return exp.var(f"xxhash64(to_json(struct({values})))")
    if call.name == "epoch_us":
        return exp.Anonymous(this="unix_micros", expressions=call.expressions)
    if call.name not in _macros():
        return call
    names, body = _macros()[call.name]
    arguments = dict(zip(names, call.expressions, strict=True))
    expression = sqlglot.parse_one(f"({body})", read="duckdb")
    for column in list(expression.find_all(exp.Column)):
        column.replace(arguments[column.name].copy())
    return exp.paren(_all_expanded(expression))


def _order_explicitly(window: exp.Window) -> None:
    """DuckDB streams the sweep's events in their sorted order. Spark must be told it, segment by segment."""
    window.set("partition_by", [exp.column("segment")])
    window.set("order", exp.Order(expressions=[exp.Ordered(this=exp.column("moment"))]))
    alias = window.find_ancestor(exp.Alias)
    if alias and alias.alias == "progress":
        # This second pass may meet simultaneous events in another order, so it takes them all in.
        window.set("spec", None)


@cache
def _macros() -> dict[str, tuple[list[str], str]]:
    found = re.findall(r"create macro (\w+)\((.*?)\) as\s+(.*?);", sql.text("core/macros"), re.S)
    return {name: (parameters.split(", "), body) for name, parameters, body in found}
