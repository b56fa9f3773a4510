from collections.abc import Mapping
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, model_validator

from models.core.settings.access import Access
from models.core.settings.accounting import Cluster, Owners, Policy, Service, Team, Workload
from models.core.settings.alerts import Alerts, Channel
from models.core.settings.api import Api
from models.core.settings.base import Section, best_match, known_zone, name_key
from models.core.settings.finance import Finance
from models.core.settings.fleets import Operator
from models.core.settings.imports import Import
from models.core.settings.limits import Limits
from models.core.settings.planning import Planning
from models.core.settings.sources import OpenCost, Pull, Source
from models.core.settings.storage import Warehouse
from models.core.settings.telemetry import Profile, Prometheus
from models.core.settings.traces import Dialect


class Settings(Section):
    currency: str = Field(default="USD", pattern=r"^[A-Z]{3}$")
    """The ISO 4217 currency of all reports, and the default for inputs."""
    original_currency: str | None = Field(default=None, pattern=r"^[A-Z]{3}$")
    """After changing `currency`: the currency of OpenCost's prices, and the default for amounts
    already stored."""
    timezone: Annotated[str, AfterValidator(known_zone)] = "UTC"
    """The time zone of days and months, and the default for inputs."""
    owners: Owners = Field(default_factory=Owners)
    policy: Policy = Field(default_factory=Policy)
    models: dict[str, str | list[str]] = {}
    """Maps a model name to its workloads (`"prod/ml/vllm-*"`, or a list), or `"external"`. `*` is a
    wildcard, and the longest name wins."""
    hosts: dict[str, Annotated[str, Field(pattern=r"\S")]] = {}
    """Maps a host in logs and traces to `"ours"` or a provider's name, at load time. Wildcards work as in
    `models`."""
    services: dict[str, Service] = {}
    teams: dict[str, Team] = {}
    workloads: dict[str, Workload] = {}
    """NAME is `cluster/namespace/controller`. Wildcards work as in `models`."""
    operators: dict[str, Operator] = {}
    clusters: dict[str, Cluster] = {}
    imports: dict[str, Import] = {}
    limits: Limits = Field(default_factory=Limits)
    opencost: OpenCost | list[OpenCost] | None = None
    prometheus: Prometheus | list[Prometheus] | None = None
    profiles: dict[str, Profile] = {}
    dialects: dict[str, Dialect] = {}
    """Span attributes to read at load time, before the packaged ones."""
    sources: dict[str, Source] = {}
    pull: Pull = Field(default_factory=Pull)
    finance: Finance = Field(default_factory=Finance)
    planning: Planning = Field(default_factory=Planning)
    alerts: Alerts = Field(default_factory=Alerts)
    notify: dict[str, Channel] = {}
    """Notification channels."""
    access: Access = Field(default_factory=Access)
    api: Api = Field(default_factory=Api)
    warehouse: Warehouse = Field(default_factory=Warehouse)

    @model_validator(mode="after")
    def _distinct_names(self) -> Self:
        _aliases(self.teams, "teams")
        _aliases(self.services, "services")
        if len(set(map(name_key, self.clusters))) < len(self.clusters):
            raise ValueError("two tables under [clusters] name one cluster; keep one")
        return self

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def team_aliases(self) -> dict[str, str]:
        return _aliases(self.teams, "teams")

    @property
    def service_aliases(self) -> dict[str, str]:
        return _aliases(self.services, "services")

    @property
    def departments(self) -> dict[str, str]:
        """By team key. A department is spelled as the first team that names it spells it."""
        named = {name_key(name): team.department for name, team in self.teams.items() if team.department}
        spellings = {name_key(department): department.strip() for department in reversed(named.values())}
        return {team: spellings[name_key(department)] for team, department in named.items()}

    @property
    def stored_currency(self) -> str:
        """The currency of stored money that names none."""
        return self.original_currency or self.currency

    @property
    def cluster_currencies(self) -> dict[str, str]:
        """By cluster's key, the currencies that differ from `stored_currency`."""
        named = {name_key(name): cluster.currency for name, cluster in self.clusters.items()}
        return {key: currency for key, currency in named.items() if currency and currency != self.stored_currency}

    def routes_of(self, model: str | None) -> list[str]:
        """What `[models]` maps a model to."""
        routes = self.models[key] if model and (key := best_match(model, self.models)) else []
        return [routes] if isinstance(routes, str) else routes

    def team_key(self, name: str) -> str:
        return self.team_aliases.get(name_key(name), name_key(name))

    def service_key(self, name: str) -> str:
        return self.service_aliases.get(name_key(name), name_key(name))

    def team(self, name: str) -> Team:
        key = self.team_key(name)
        return next((team for known, team in self.teams.items() if name_key(known) == key), Team())

    def service(self, name: str) -> Service:
        key = self.service_key(name)
        return next((one for known, one in self.services.items() if name_key(known) == key), Service())


def _aliases(entries: Mapping[str, Team | Service], table: str) -> dict[str, str]:
    """Each alias's key to the key of the name that it stands for."""
    claimed: dict[str, str] = {}
    for name, entry in entries.items():
        for spelling in (name, *entry.aliases):
            if (first := claimed.setdefault(name_key(spelling), name)) != name:
                raise ValueError(f"{spelling!r} names both [{table}.{first}] and [{table}.{name}]; keep one")
    return {alias: name_key(name) for alias, name in claimed.items() if alias != name_key(name)}
