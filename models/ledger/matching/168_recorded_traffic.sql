-- One row a workload's window and the team and service that its requests name, as they spell them.
-- view
select workload_window, team, service, found_pod, is_certain, is_from_team,
    count(*) filter (where start = started_at) as requests,
    count(*) filter (where "end" = ended_at) as finished,
    sum(micros(start, "end"))::bigint as micros_in_flight
from request_windows
group by all
