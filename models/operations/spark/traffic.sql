-- Runs on Spark. The ledger's `recorded_traffic`, with each request that names a task kept apart.
select workload_window, team, service, found_pod, is_certain, task_id,
    case when task_id is not null then started_at end as task_request_at,
    count(*) filter (where start = started_at) as requests,
    count(*) filter (where "end" = ended_at) as finished,
    sum(micros(start, "end"))::bigint as micros_in_flight
from request_windows
group by all
