"""Which rows a viewer may see. Every view of a snapshot is made through this one condition."""

from models.sql import literal


def visible_rows(visible: str | None, teams: frozenset[str] | None) -> str:
    """A SQL condition on a published table, whose names are keys. `teams` is None for an admin."""
    if teams is None or visible == "all":
        return "true"
    listed = f"[{', '.join(map(literal, sorted(teams)))}]::varchar[]"
    return f"list_contains({listed}, team)" if visible == "team" else "false"
