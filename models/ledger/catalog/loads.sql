-- One row per load, including undone ones.
-- publish: whole, visible to admins
from raw.loads
