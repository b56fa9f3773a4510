"""The pages, grouped by what people came to do."""

from typing import NamedTuple


class View(NamedTuple):
    path: str
    """Its address, and the name of its file in `views`."""
    title: str
    icon: str
    admins_only: bool = False


SECTIONS = {
    "See what it bought": [
        View("overview", "Overview", "dashboard"),
        View("alerts", "Alerts", "notifications"),
        View("outcomes", "Outcomes", "verified"),
        View("idle", "Idle and warm hold", "hourglass_empty"),
        View("prewarms", "Pre-warms", "local_fire_department"),
        View("serving", "Serving", "speed"),
    ],
    "Bill the teams": [
        View("chargeback", "Chargeback", "receipt_long"),
        View("bill_explained", "Bill explained", "waterfall_chart"),
        View("budgets", "Budgets", "savings"),
        View("month_end", "Month end", "event_available", admins_only=True),
    ],
    "Plan a change": [
        View("plan_keep_alive", "Keep-alive", "timer", admins_only=True),
        View("plan_prewarm", "When to pre-warm", "online_prediction", admins_only=True),
        View("plan_schedule", "Job schedule", "view_timeline", admins_only=True),
        View("plan_capacity", "Capacity", "dns", admins_only=True),
        View("plan_compare", "Before and after", "compare_arrows", admins_only=True),
        View("plan_throughput", "Throughput", "monitoring", admins_only=True),
    ],
    "Set up": [View("data", "Data", "database"), View("prices", "Prices", "sell", admins_only=True)],
}


def views_for(is_admin: bool) -> dict[str, list[View]]:
    sections = {name: [view for view in views if is_admin or not view.admins_only] for name, views in SECTIONS.items()}
    return {name: views for name, views in sections.items() if views}
