"""Puts a set of settings in force on the writer's connection."""

import json

from models.core.settings import Settings
from models.core.sql import Connection, literal
from models.core.sql.parameters import setting_variables
from models.core.sql.setting_tables import SETTING_TABLES, select_setting_table


def adopt(con: Connection, settings: Settings) -> None:
    for name, entries in setting_variables(settings).items():
        con.execute(f"set variable {name} = {literal(json.dumps(entries))}::json::map(varchar, varchar)")
    for name in SETTING_TABLES:
        con.execute(f"create or replace temp table {name} as {select_setting_table(name, settings)}")
