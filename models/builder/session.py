"""Puts a set of settings in force on the writer's connection."""

import json

from models.core.settings import Settings, name_key
from models.core.sql import Connection, literal
from models.core.sql.setting_tables import SETTING_TABLES, select_setting_table


def adopt(con: Connection, settings: Settings) -> None:
    maps = {
        "team_aliases": settings.team_aliases,
        "service_aliases": settings.service_aliases,
        "service_teams": {
            name_key(name): settings.team_key(service.team)
            for name, service in settings.services.items()
            if service.team
        },
    }
    for name, entries in maps.items():
        con.execute(f"set variable {name} = {literal(json.dumps(entries))}::json::map(varchar, varchar)")
    for name in SETTING_TABLES:
        con.execute(f"create or replace temp table {name} as {select_setting_table(name, settings)}")
