"""What a SELECT reads, and which of that it cannot have rows without, from DuckDB's own parse trees."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any

import duckdb

from models.core.sql import Connection, literal, text

Needs = str | dict[str, list["Needs"]]
"""What a SELECT cannot have rows without: a table's name, `{"all": [...]}` or `{"any": [...]}`."""
_Node = dict[str, Any]

_NOTHING: Needs = {"all": []}
_CONSTANTS = {"current_date", "current_time", "current_timestamp", "localtime", "localtimestamp"}
"""These are parsed as columns."""


def is_empty(needs: Needs, table_is_empty: Callable[[str], bool]) -> bool:
    if isinstance(needs, str):
        return table_is_empty(needs)
    [(joint, parts)] = needs.items()
    return (any if joint == "all" else all)(is_empty(part, table_is_empty) for part in parts)


@lru_cache(maxsize=1000)
def needs_of(*selects: str) -> list[Needs]:
    """What is not understood needs nothing, and so always runs."""
    return [_of_query(tree[0]["node"], _table_macros()) if len(tree) == 1 else _NOTHING for tree in _parsed(*selects)]


@cache
def _table_macros() -> dict[str, Needs]:
    bodies = dict(re.findall(r"^create macro (\w+)\(.*\) as table$([^;]*)", text("ledger/macros"), re.M))
    trees = zip(bodies, _parsed(*bodies.values()), strict=True)
    return {f"{name}()": _of_query(tree[0]["node"], {}) for name, tree in trees if tree}


@cache
def tables_read_by(select: str) -> frozenset[str]:
    return frozenset(_tables(_parsed(select), frozenset()))


def _parsed(*selects: str) -> list[list[_Node]]:
    with _parser().cursor() as cursor:
        trees = cursor.execute(f"select json_serialize_sql(unnest({literal(selects)}))").fetchall()
    return [json.loads(tree).get("statements", []) for (tree,) in trees]


@cache
def _parser() -> Connection:
    return duckdb.connect(config={"threads": 1})


def _tables(node: object, ctes: frozenset[str]) -> Iterator[str]:
    if isinstance(node, list):
        for item in node:
            yield from _tables(item, ctes)
    elif isinstance(node, dict) and node.get("type") == "BASE_TABLE":
        yield from {_name(node)} - ctes
    elif isinstance(node, dict):
        for cte in node.get("cte_map", {}).get("map", []):
            yield from _tables(cte["value"], ctes)
            ctes |= {cte["key"].lower()}
        yield from _tables([value for key, value in node.items() if key != "cte_map"], ctes)


def _name(table: _Node) -> str:
    return ".".join(table["qualified_name"]["path"]).lower()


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
        return named.get(_name(source), _name(source))
    if source["type"] == "TABLE_FUNCTION":
        return named.get(source["function"].get("function_name", "") + "()", _NOTHING)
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
    return {"all": [left, _of_source(source["right"], named)]} if source["right"]["type"] != "SUBQUERY" else left


def _may_be_a_total(select: _Node) -> bool:
    """An aggregate without groups has one row even over none. A bare column beside it rules that out."""
    if select["group_sets"]:
        return not all(select["group_sets"])
    not_columns = _CONSTANTS | {
        item["alias"].lower() for item in select["select_list"] if item["class"] != "COLUMN_REF"
    }
    return not any(
        (item["class"] == "STAR" and not item["columns"])
        or (item["class"] == "COLUMN_REF" and item["column_names"][0].lower() not in not_columns)
        for item in select["select_list"]
    )
