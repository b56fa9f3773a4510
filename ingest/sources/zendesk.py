"""Zendesk's ticket export, as CSV or JSON. Each ticket is a task."""

from collections.abc import Iterator

from ingest.sources import InputFile, ReadOptions
from ingest.sources.grading import deciding_score, mapped_columns
from models.core.errors import Flag
from models.core.settings import Settings

KINDS = ("outcomes",)
TITLE = "Zendesk's tickets"
RULES = {
    "resolved": "a ticket passes if it was solved, never reopened and not rated bad",
    "solved": "a ticket passes if it was solved",
    "satisfaction": "a ticket passes if it was rated good, and is pending until it is rated",
}
_SPELLINGS = {
    "solved_at": ("solved_at", "metric_set_solved_at", "dates_solved_at"),
    "rating": ("satisfaction_score", "satisfaction_rating_score"),
    "reopens": ("reopens", "metric_set_reopens"),
    "type": ("ticket_type", "type"),
}
_UNSOLVED = ("new", "open", "pending", "hold", "on-hold", "on hold")
_RATINGS = {"good": "pass", "bad": "fail"} | dict.fromkeys(("", "-", "offered", "unoffered", "not offered"), "pending")


def recognises(file: InputFile) -> bool:
    columns = set(file.columns)
    has = {name for name, spellings in _SPELLINGS.items() if columns.intersection(spellings)}
    return {"id", "status"} <= columns and "solved_at" in has and bool(has & {"rating", "reopens"})


def records(file: InputFile, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    mapped = mapped_columns(file, options)
    rule = deciding_score(file, RULES, options) if options.score else "resolved"
    if "verdict" not in mapped:
        file.warn(f"{RULES[rule or '']}.", Flag("score", f"Choose among {', '.join(RULES)} <how>."))
    if not (options.timezone or file.is_json):
        file.warn(
            f"its times are read in {settings.timezone}.",
            Flag("timezone", "If the account's zone differs, give it <how>."),
        )
    if not options.first_day:
        file.warn("cost counts from its oldest ticket's day.", Flag("from and --to", "Give the export's period <how>."))
    meanings = {theirs.strip().lower(): ours.strip().lower() for theirs, ours in options.values.items()}
    for row in file.table_rows():
        if row["status"].lower() == "deleted" or "closed_by_merge" in row.get("tags", ""):
            continue
        row |= {name: next(filter(None, map(row.get, keys)), "") for name, keys in _SPELLINGS.items()}
        yield {
            "task_id": row["id"],
            "started_at": row.get("created_at"),
            "finished_at": row["solved_at"],
            "recorded_at": row.get("updated_at"),
            "task_type": row["type"],
            "verdict": _verdict(row, rule, meanings),
        } | {ours: row.get(theirs) for ours, theirs in mapped.items()}


def _verdict(row: dict[str, str], rule: str | None, meanings: dict[str, str]) -> str:
    """A word that is not known, as in another language, is passed on for the reader to ask about."""
    statuses = dict.fromkeys(_UNSOLVED, "pending") | {"solved": "pass", "closed": "pass"} | meanings
    status = statuses.get(row["status"].lower(), row["status"])
    rating = (_RATINGS | meanings).get(row["rating"].lower().removesuffix(" with comment"), row["rating"])
    if rule != "resolved":
        return rating if rule == "satisfaction" else status
    if rating not in ("pass", "pending"):
        return rating
    return "fail" if any(digit in row["reopens"] for digit in "123456789") else status
