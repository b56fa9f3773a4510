"""Gives a connection the settings that macros read."""

import json

from models.core.settings import Settings
from models.core.sql import Connection, literal
from models.core.sql.parameters import setting_variables


def set_variables(con: Connection, settings: Settings) -> None:
    for name, entries in setting_variables(settings).items():
        con.execute(f"set variable {name} = {literal(json.dumps(entries))}::json::map(varchar, varchar)")
