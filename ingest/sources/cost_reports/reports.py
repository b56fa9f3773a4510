"""What a provider charged, by UTC day. The two APIs page alike, and differ in names and units."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from ingest.remote.http import Client, Parameters
from ingest.remote.secrets import secret_of
from models.core.days import DAY
from models.core.errors import Refused
from models.core.settings.sources import Endpoint, Source


@dataclass(frozen=True)
class Report:
    url: str
    path: str
    log_in: Callable[[Endpoint], Endpoint]
    period: Callable[[datetime, datetime], Parameters]
    day_of: Callable[[Any], datetime]
    charge_of: Callable[[Any], tuple[str, Decimal]]
    """A result's currency, and its amount in whole units."""


def _with_anthropics_headers(endpoint: Endpoint) -> Endpoint:
    secret = {"x-api-key": endpoint.token_env, **endpoint.headers_env}
    return endpoint.model_copy(
        update={"token_env": None, "headers_env": secret, "headers": {"anthropic-version": "2023-06-01"}}
    )


REPORTS = {
    "openai": Report(
        "https://api.openai.com",
        "/v1/organization/costs",
        log_in=lambda endpoint: endpoint,
        period=lambda start, end: {"start_time": f"{start.timestamp():.0f}", "end_time": f"{end.timestamp():.0f}"},
        day_of=lambda bucket: datetime.fromtimestamp(bucket["start_time"], UTC),
        charge_of=lambda result: (result["amount"]["currency"], Decimal(str(result["amount"]["value"]))),
    ),
    "anthropic": Report(
        "https://api.anthropic.com",
        "/v1/organizations/cost_report",
        log_in=_with_anthropics_headers,
        period=lambda start, end: {
            "starting_at": f"{start:%Y-%m-%dT%H:%M:%SZ}",
            "ending_at": f"{end:%Y-%m-%dT%H:%M:%SZ}",
        },
        day_of=lambda bucket: datetime.fromisoformat(bucket["starting_at"]),
        charge_of=lambda result: (result["currency"], Decimal(str(result["amount"])) / 100),  # given in cents
    ),
}


def charged(source: Source, start: datetime, end: datetime, warnings: list[str]) -> dict[str, Decimal]:
    """By currency, the sum of the days from `start` up to `end`. It is empty if nothing was reported."""
    report, start, end = REPORTS[source.type], start.replace(tzinfo=UTC), end.replace(tzinfo=UTC)
    url = secret_of(source, source.url_env, "url_env") if source.url_env else source.url or report.url
    secret_of(source, source.token_env or "", "token_env")  # so that a missing key is named by its own setting
    client = Client(report.log_in(source.endpoint(url)))
    # A day more is asked for, as Anthropic gives only the days that end before the end.
    asked = {**report.period(start, end + DAY), "limit": "31"}
    totals = defaultdict[str, Decimal](Decimal)
    try:
        pages = client.pages(report.path, asked, _next_page)
        by_day = {report.day_of(bucket): bucket["results"] for page in pages for bucket in page["data"]}
        for day, results in by_day.items():
            for result in results if start <= day < end else ():
                if _has_amount(result):
                    currency, amount = report.charge_of(result)
                    totals[currency.upper()] += amount
                else:
                    warnings.append(f"{day:%Y-%m-%d}: a line of the report has no amount, and was left out.")
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        raise Refused(f"{client.address}{report.path} did not return a complete cost report. Check the url.") from None
    return totals


def _has_amount(result: Mapping[str, Any]) -> bool:
    amount = result["amount"]
    return (amount["value"] if isinstance(amount, dict) else amount) is not None


def _next_page(page: Mapping[str, Any], asked: Parameters) -> Parameters | None:
    if not page["has_more"]:
        return None
    if not page["next_page"]:
        raise LookupError("next_page")
    return {**asked, "page": page["next_page"]}
