-- One row a load, undone ones included.
-- publish: whole, visible to admins
from raw.loads
