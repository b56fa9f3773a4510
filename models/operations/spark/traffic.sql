-- Runs on Spark. The ledger's `recorded_traffic`, with each request that names a task, and each customer, kept apart.
select workload_window, team, service, found_pod, is_certain, task_id, customer,
    case when task_id is not null then started_at end as task_request_at,
    count(*) filter (where start = started_at) as requests,
    count(*) filter (where "end" = ended_at) as finished,
    coalesce(is_sampled, false) as is_sampled, copies is not null as has_input, output_part is not null as has_output,
    sum(uncached_part)::bigint as uncached_input_tokens, sum(cached_part)::bigint as cached_input_tokens,
    sum(output_part)::bigint as output_tokens, sum(running_micros)::bigint as micros_in_flight
from running_requests
group by all
