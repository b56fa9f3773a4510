"""`goodspend.toml`: every setting is optional, and an unknown one is an error."""

from models.core.settings.base import name_key
from models.core.settings.file import read_settings
from models.core.settings.root import Settings

__all__ = ["Settings", "name_key", "read_settings"]
