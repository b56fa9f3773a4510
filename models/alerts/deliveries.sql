-- One row per message, the latest first.
from deliveries order by tried_at desc, channel, key
