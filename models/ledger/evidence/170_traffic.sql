-- One row per workload's window, and the team, service and customer that its requests name, as they spell them.
-- A request that names a task or a step has a row of its own, as do those without token counts.
-- sweep: traffic
-- reused by: spark
-- needs: request_windows
select workload_window, team, service, task_id, case when task_id is not null then started_at end as task_request_at,
    call, customer, found_pod, is_certain, is_from_team, coalesce(is_sampled, false) as is_sampled,
    copies is not null as has_input, output_part is not null as has_output,
    count(*) filter (where start = started_at) as requests,
    count(*) filter (where "end" = ended_at) as finished,
    count(*) filter (where "end" = ended_at and not is_repeat and not has_failed) as completed,
    sum(uncached_part)::bigint as uncached_input_tokens, sum(cached_part)::bigint as cached_input_tokens,
    sum(output_part)::bigint as output_tokens, sum(running_micros)::bigint as micros_in_flight
from running_requests
group by all
