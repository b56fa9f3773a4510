-- One row per logged change of a service in some days, the newest first.
select day, what, "from" as before, "to" as after
from changes
where service = $service and day between $first and $last
order by time desc
