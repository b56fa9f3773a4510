-- One row per hour and kind of hosted call, as the requests showed it: before any price, alias or payer.
-- Calls that name a task or a step stay apart, as do customers.
-- An hour is cut at midnight, which in every zone falls on a quarter.
-- publish: by day, visible to admins
-- needs: raw.requests
with quarters as (
    select day, epoch_us(quarter) // 900000000 as quarter_number,
        greatest(date_trunc('hour', quarter), day_start) as window_start,
        least(date_trunc('hour', quarter) + interval 1 hour, day_end) as window_end
    from days, unnest(range(day_start, day_end, interval 15 minute)) as quarters (quarter)
    where day between $first_day and $last_day
        -- Where no load names a hosted API, the requests are not read at all.
        and exists (from published_named_workloads where is_api(workload))
),
calls as (
    select *,
        -- No model answers an empty prompt, so a count of 0 is unknown. A failure that used nothing is free.
        coalesce(is_failure(status) and input_tokens = 0 and output_tokens = 0, false) as is_free,
        coalesce(cached_input_tokens, 0) as cached, coalesce(cache_write_tokens, 0) as written,
        -- Cache reads and writes that exceed the input were given beside it.
        nullif(if(cached + written > input_tokens, input_tokens + cached + written, input_tokens), 0) as input
    from request_records
    -- No provider bills for what the gateway refused, or answered from its own cache.
    where is_hosted and (coalesce(handled_as, '') not in ('cache_hit', 'rejected') or cost <> 0)
)
select q.day, q.window_start, q.window_end, coalesce(r.provider, fallback_provider) as provider,
    coalesce(r.model, workload, 'unknown') as model, response_model, service_tier,
    cluster, coalesce(r.namespace, caller_namespace) as namespace, coalesce(r.pod, caller_pod) as pod,
    team, service, task_id, if(task_id is null, null, start) as started_at, call, customer, is_sampled,
    handled_as is not distinct from 'health_check' as is_health_check, currency,
    r.cost is not null or is_free as has_cost, input is not null as has_input, r.output_tokens is not null as has_output,
    -- Calls of about one size stay together, since a rate may depend on it.
    if(r.cost is null, (input + 999) // 1000, null) as input_thousands,
    count(*) filter (not is_failure(status)) as completed,
    count(*) as requests, sum(coalesce(r.cost, if(is_free, 0, null))) as cost, sum(input)::bigint as input_tokens,
    sum(if(input is null, 0, cached))::bigint as cached_input_tokens,
    sum(if(input is null, 0, written))::bigint as cache_write_tokens, sum(r.output_tokens)::bigint as output_tokens
from calls as r
join quarters as q on q.quarter_number = epoch_us(r.start) // 900000000
group by all
