-- One row per entry in the log of configuration changes.
-- publish: whole, visible by service
select day_of(time, $timezone) as day, time, service_of(service) as service, what, "from", "to", note, load_id
from raw.changes
qualify row_number() over (
    partition by time, service_of(service), what, "from", "to" order by load_id desc, rowid desc
) = 1
