-- One row per message to a channel, and how its last try went.
-- publish: whole, visible to admins
from raw.deliveries
