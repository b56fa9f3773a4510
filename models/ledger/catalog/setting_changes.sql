-- One row per change that Goodspend made to the settings file, and who asked for it.
-- publish: whole, visible to admins
from raw.setting_changes
