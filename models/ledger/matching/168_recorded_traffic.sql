-- One row a workload's window and the team and service that its requests name, as they spell them.
-- Requests without token counts have rows of their own.
-- view
select workload_window, team, service, found_pod, is_certain, is_from_team,
    count(*) filter (where start = started_at) as requests,
    count(*) filter (where "end" = ended_at) as finished,
    coalesce(is_sampled, false) as is_sampled, copies is not null as has_input, output_part is not null as has_output,
    sum(uncached_part)::bigint as uncached_input_tokens, sum(cached_part)::bigint as cached_input_tokens,
    sum(output_part)::bigint as output_tokens, sum(running_micros)::bigint as micros_in_flight
from running_requests
group by all
