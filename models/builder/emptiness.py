"""Tells from a step's SQL that it has no rows, so that a home pays only for the kinds of data that it has."""

import json
from collections.abc import Callable
from contextlib import closing
from functools import cache
from typing import Any

import duckdb

Needs = str | dict[str, list["Needs"]]
"""What a SELECT cannot have rows without: a table's name, `{"all": [...]}` or `{"any": [...]}`."""
_Node = dict[str, Any]

_NOTHING: Needs = {"all": []}


def is_empty(needs: Needs, table_is_empty: Callable[[str], bool]) -> bool:
    if isinstance(needs, str):
        return table_is_empty(needs)
    [(joint, parts)] = needs.items()
    return (any if joint == "all" else all)(is_empty(part, table_is_empty) for part in parts)


@cache
def needs_of(selects: tuple[str, ...]) -> list[Needs]:
    """Read from DuckDB's own parse trees. What is not understood needs nothing, and so always runs."""
    with closing(duckdb.connect(config={"threads": 1})) as con:
        trees = con.execute("select json_serialize_sql(unnest(?::varchar[]))", [selects]).fetchall()
    statements = [json.loads(tree).get("statements") for (tree,) in trees]
    return [_of_query(found[0]["node"], {}) if found else _NOTHING for found in statements]


def _of_query(node: _Node, outer: dict[str, Needs]) -> Needs:
    ctes = {cte["key"].lower(): cte["value"]["query_node"] for cte in node["cte_map"]["map"]}
    named = dict(outer)
    for name, query in ctes.items():
        named[name] = _of_query(query, named)
    if node["type"] == "SET_OPERATION_NODE":
        return {"any": [_of_query(child, named) for child in node["children"]]}
    if node["type"] == "SELECT_NODE" and not _may_be_a_total(node):
        return _of_source(node["from_table"], named)
    return _NOTHING


def _of_source(source: _Node, named: dict[str, Needs]) -> Needs:
    if source["type"] == "BASE_TABLE":
        name = ".".join(source["qualified_name"]["path"]).lower()
        return named.get(name, name)
    if source["type"] == "SUBQUERY":
        return _of_query(source["subquery"]["node"], named)
    if source["type"] != "JOIN":
        return _NOTHING
    left = _of_source(source["left"], named)
    if source["join_type"] in ("LEFT", "ANTI"):
        return left
    if source["join_type"] not in ("INNER", "SEMI") or source["ref_type"] == "POSITIONAL":
        return {"any": [left, _of_source(source["right"], named)]}
    # A subquery on the right may be lateral, and its columns then say nothing of whether it is a total.
    return {"all": [left, _of_source(source["right"], named)]} if source["right"]["type"] == "BASE_TABLE" else left


def _may_be_a_total(select: _Node) -> bool:
    """An aggregate without groups has one row even over none. A bare column beside it rules that out."""
    if select["group_sets"]:
        return not all(select["group_sets"])
    aliases = {item["alias"].lower() for item in select["select_list"] if item["class"] != "COLUMN_REF"}
    return not any(
        (item["class"] == "STAR" and not item["columns"])
        or (item["class"] == "COLUMN_REF" and item["column_names"][0].lower() not in aliases)
        for item in select["select_list"]
    )
