-- One row a workload's window that has request records. A request counts where it starts, and only if it
-- can have gone to no other workload.
-- reused by: spark
-- needs: request_windows
with requests as (
    select *, is_certain and is_sole and not is_repeat and start = started_at as counts,
        coalesce(lower(status) in ('error', 'failure', 'failed'), false) as has_failed
    from request_windows
)
select workload_window,
    count(*) filter (where counts) as requests,
    count(*) filter (where "end" = ended_at) as finished,
    bool_and(is_certain and is_sole) as is_unambiguous,
    count(*) filter (where counts and input_tokens is null and not has_failed) as without_tokens,
    sum(input_tokens) filter (where counts)::bigint as input_tokens,
    sum(output_tokens) filter (where counts)::bigint as output_tokens,
    count(ttft_ms) filter (where counts) > 0 as has_ttft,
    count(queue_ms) filter (where counts) > 0 as has_queue
from requests
group by all
