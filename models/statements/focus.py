"""A statement as FOCUS cost and usage rows. A workload's month is one charge, split among its payers."""

import json
from decimal import Decimal

from models.core.rows import grouped
from models.core.sql import Row
from models.core.states import API_PREFIX
from models.statements import months
from models.statements.rounding import ZERO, divide
from models.statements.statement import Line, Statement

COLUMNS = (
    *("BilledCost", "EffectiveCost", "ListCost", "ContractedCost", "BillingCurrency"),
    *("BillingPeriodStart", "BillingPeriodEnd", "ChargePeriodStart", "ChargePeriodEnd"),
    *("BillingAccountId", "BillingAccountName", "SubAccountId", "SubAccountName", "InvoiceId"),
    *("InvoiceIssuerName", "ProviderName", "PublisherName", "ServiceProviderName", "HostProviderName"),
    *("ServiceCategory", "ServiceSubcategory", "ServiceName", "ResourceId", "ResourceName"),
    *("ChargeCategory", "ChargeClass", "ChargeFrequency", "ChargeDescription"),
    *("PricingQuantity", "PricingUnit", "ConsumedQuantity", "ConsumedUnit"),
    *("AllocatedMethodId", "AllocatedMethodDetails", "AllocatedResourceId", "AllocatedResourceName"),
    *("AllocatedTags", "x_Team", "x_CostCenter", "x_LedgerAccount", "x_Service", "x_Family", "x_State"),
    "x_StatementStatus",
)
_COSTS = COLUMNS[:4]
_PROVIDERS = ("InvoiceIssuerName", "ProviderName", "PublisherName", "ServiceProviderName", "HostProviderName")


def columns_of(statement: Statement) -> tuple[str, ...]:
    return COLUMNS if statement.terms.is_first_format else (*COLUMNS, "x_Department")


def focus_rows(statement: Statement) -> list[Row]:
    charges = grouped((line for line in statement.lines if line.amount or line.gpu_hours), _resource)
    rows = [_row(statement, part) for line in charges.pop(None, []) for part in _by_cluster(line)]
    usage = [
        _row(statement, line) | _split(resource, line, ratio, has_gpus)
        for resource, lines in sorted(charges.items())
        for has_gpus in [any(line.gpu_hours for line in lines)]
        for line, ratio in zip(lines, _ratios(lines), strict=True)
    ]
    return usage + rows


def _by_cluster(line: Line) -> list[Line]:
    """A correction goes under each sub-account that it corrects."""
    parts = json.loads(line.clusters or "{}").items()
    return [line._replace(cluster=cluster, amount=Decimal(amount)) for cluster, amount in parts] or [line]


def _resource(line: Line) -> str | None:
    if line.state == "api":  # two providers may offer a model of one name
        return f"{line.cluster}/{line.workload}"
    return line.state and (line.workload or f"{line.cluster}/__{line.state}__")


def _ratios(lines: list[Line]) -> list[Decimal]:
    """By cost, or by GPU-hours where the charge is under a cent. They add up to exactly 1."""
    by_cost = any(line.amount for line in lines)
    weights = [abs(line.amount if by_cost else line.gpu_hours or ZERO) for line in lines]
    return list(divide(Decimal(1), dict(enumerate(weights))).values())


def _row(statement: Statement, line: Line) -> Row:
    terms = statement.terms
    billed = months.bounds(statement.month, terms.zone)
    charged = months.bounds(line.corrects or statement.month, terms.zone)
    return {
        **dict.fromkeys(COLUMNS),
        **dict.fromkeys(_COSTS, line.amount),
        **dict.fromkeys(_PROVIDERS, terms.issuer),
        "BillingCurrency": terms.currency,
        "BillingPeriodStart": billed[0],
        "BillingPeriodEnd": billed[1],
        "ChargePeriodStart": charged[0],
        "ChargePeriodEnd": charged[1],
        "BillingAccountId": terms.entity or "goodspend",
        "BillingAccountName": terms.issuer,
        "SubAccountId": line.cluster,
        "SubAccountName": line.cluster,
        "InvoiceId": statement.reference if statement.closure else None,
        "ServiceCategory": "Compute",
        "ServiceSubcategory": "Containers",
        "ServiceName": "Kubernetes",
        "ChargeCategory": "Adjustment",
        "ChargeClass": "Correction" if line.corrects else None,
        "ChargeFrequency": "One-Time",
        "ChargeDescription": line.reason.replace("×", "x"),  # FOCUS validators want ASCII
        "x_Team": line.team,
        "x_CostCenter": line.cost_center,
        "x_LedgerAccount": line.gl_account,
        "x_Service": line.service,
        "x_Family": line.heading,
        "x_State": line.state,
        "x_StatementStatus": statement.status,
        "x_Department": line.department,
    } | ({} if terms.is_first_format else _hosted(line) | _tariff(line))


def _hosted(line: Line) -> Row:
    """A provider's calls, and the adjustment to its invoice, are not Kubernetes."""
    if not (line.cluster or "").startswith(API_PREFIX):
        return {}
    provider = str(line.cluster).removeprefix(API_PREFIX)
    return {
        **dict.fromkeys(("PublisherName", "ServiceProviderName", "HostProviderName"), provider),
        "ServiceCategory": "AI and Machine Learning",
        "ServiceSubcategory": "Generative AI",
        "ServiceName": "Hosted API",
    }


def _tariff(line: Line) -> Row:
    """A tariff's price buys tokens. Its other lines move cost, and stay adjustments."""
    if line.heading != "tariff":
        return {}
    resource = dict.fromkeys(("ResourceId", "ResourceName"), line.workload)
    return resource | _usage(line.quantity, line.unit) if line.unit else resource


def _usage(quantity: Decimal | None, unit: str) -> Row:
    return {
        "ChargeCategory": "Usage",
        "ChargeFrequency": "Usage-Based",
        **dict.fromkeys(("PricingQuantity", "ConsumedQuantity"), quantity),
        **dict.fromkeys(("PricingUnit", "ConsumedUnit"), unit),
    }


def _split(resource: str | None, line: Line, ratio: Decimal, has_gpus: bool) -> Row:
    if has_gpus:
        usage = _usage(line.gpu_hours, "GPU-Hours")
    elif line.unit and line.quantity is not None:
        usage = _usage(line.quantity, line.unit)
    else:  # with no quantity, the workload's month is one unit
        usage = _usage(ratio, "Units")
    return {
        "ResourceId": resource,
        "ResourceName": resource,
        "ChargeDescription": f"Calls to {resource}" if line.state == "api" else f"Kubernetes capacity of {resource}",
        **usage,
        "AllocatedMethodId": "goodspend-ledger",
        "AllocatedMethodDetails": json.dumps({"Elements": [{"AllocatedRatio": float(ratio)}]}),
        "AllocatedResourceId": f"{line.team}/{line.service}",
        "AllocatedResourceName": line.service,
        "AllocatedTags": json.dumps({"team": line.team, "service": line.service}, ensure_ascii=False),
    }
