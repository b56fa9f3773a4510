-- One row an hour and kind of hosted call, as the requests showed it: before any price, alias or payer.
-- Calls that name a task stay apart. An hour is cut at midnight, which in every zone falls on a quarter.
-- publish: by month, visible to admins
with quarters as (
    select day, epoch_us(quarter) // 900000000 as quarter_number,
        greatest(date_trunc('hour', quarter), day_start) as window_start,
        least(date_trunc('hour', quarter) + interval 1 hour, day_end) as window_end
    from days, unnest(range(day_start, day_end, interval 15 minute)) as quarters (quarter)
    where day between $first_day and $last_day
        -- Where no load names a hosted API, the requests are not read at all.
        and exists (from published_named_workloads where is_api(workload))
)
select q.day, q.window_start, q.window_end, provider, coalesce(model, workload, 'unknown') as model,
    cluster, namespace, pod, team, service, task_id, if(task_id is null, null, start) as started_at,
    handled_as is not distinct from 'health_check' as is_health_check, currency,
    cost is not null as has_cost, input_tokens is not null as has_input, output_tokens is not null as has_output,
    count(*) as requests, sum(cost) as cost, sum(input_tokens)::bigint as input_tokens,
    sum(least(coalesce(cached_input_tokens, 0), coalesce(input_tokens, 0)))::bigint as cached_input_tokens,
    sum(output_tokens)::bigint as output_tokens
from request_records as r
join quarters as q on q.quarter_number = epoch_us(r.start) // 900000000
-- No provider bills for what the gateway refused, or answered from its own cache.
where is_hosted and (coalesce(handled_as, '') not in ('cache_hit', 'rejected') or cost <> 0)
group by all
