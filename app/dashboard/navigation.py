"""The pages, grouped by whose question they answer."""

from dataclasses import dataclass
from pathlib import Path

SCRIPTS = Path(__file__).with_name("pages")


@dataclass(frozen=True)
class View:
    """A page, or one of its tabs. Each has its own address and script, so only the open one runs."""

    path: str
    script: str
    tab: str = ""


@dataclass(frozen=True)
class Page:
    title: str
    icon: str
    views: list[View]
    admins_only: bool = False


SECTIONS = {
    "": [
        Page("Overview", "dashboard", [View("overview", "overview/page.py")]),
        Page("Alerts", "notifications", [View("alerts", "alerts/page.py")]),
    ],
    "For owners": [
        Page("Team", "group", [View("team", "owners/team_page.py")]),
        Page("Service", "deployed_code", [View("service", "owners/service_page.py")]),
        Page(
            "Outcomes",
            "verified",
            [
                View("outcomes", "outcomes/page.py", "Outcomes"),
                View("tasks", "outcomes/tab_tasks.py", "Tasks"),
                View("customers", "outcomes/tab_customers.py", "Customers"),
            ],
        ),
    ],
    "For the platform": [
        Page(
            "GPU use",
            "memory",
            [
                View("idle", "gpu_use/tab_idle.py", "Idle and warm hold"),
                View("prewarms", "gpu_use/tab_prewarms.py", "Pre-warms"),
                View("serving", "gpu_use/tab_serving.py", "Serving"),
            ],
        ),
        Page(
            "Plan",
            "savings",
            [
                View("plan", "plan/tab_recommendations.py", "Recommendations"),
                View("plan_keep_alive", "plan/tab_keep_alive.py", "Keep-alive"),
                View("plan_prewarm", "plan/tab_prewarm.py", "When to pre-warm"),
                View("plan_schedule", "plan/tab_schedule.py", "Job schedule"),
                View("plan_capacity", "plan/tab_capacity.py", "Capacity"),
                View("plan_throughput", "plan/tab_throughput.py", "Throughput"),
                View("plan_compare", "plan/tab_compare.py", "Before and after"),
            ],
            admins_only=True,
        ),
    ],
    "For finance": [
        Page(
            "Chargeback",
            "receipt_long",
            [
                View("chargeback", "chargeback/tab_statement.py", "Statement"),
                View("bill_explained", "chargeback/tab_explained.py", "Bill explained"),
                View("budgets", "chargeback/tab_budgets.py", "Budgets"),
            ],
        ),
        Page("Month end", "event_available", [View("month_end", "month_end/page.py")], admins_only=True),
    ],
    "Set up": [
        Page("Data", "database", [View("data", "data/page.py")]),
        Page(
            "Settings",
            "settings",
            [
                View("settings", "settings/tab_sources.py", "Sources"),
                View("owners", "settings/tab_owners.py", "Owners"),
                View("team_settings", "settings/tab_teams.py", "Teams"),
                View("requirements", "settings/tab_services.py", "Services"),
                View("models", "settings/tab_models.py", "Models"),
                View("policies", "settings/tab_policies.py", "Policies"),
                View("prices", "settings/tab_prices.py", "Prices"),
                View("recharges", "settings/tab_recharges.py", "Re-charges"),
                View("pools", "settings/tab_pools.py", "Pools"),
                View("channels", "settings/tab_channels.py", "Channels"),
                View("history", "settings/tab_history.py", "History"),
            ],
            admins_only=True,
        ),
    ],
}


def sections_for(is_admin: bool) -> dict[str, list[Page]]:
    sections = {name: [one for one in pages if is_admin or not one.admins_only] for name, pages in SECTIONS.items()}
    return {name: pages for name, pages in sections.items() if pages}


def views_for(is_admin: bool) -> dict[str, tuple[Page, View]]:
    """By address, each view that can be opened, with its page."""
    pages = [page for section in sections_for(is_admin).values() for page in section]
    return {view.path: (page, view) for page in pages for view in page.views}


def first_view(is_admin: bool) -> str:
    return "overview" if is_admin else "team"
