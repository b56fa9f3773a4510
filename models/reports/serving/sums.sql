-- One row per serving workload or hosted model. Team and service filters pick them; the figures are of the whole.
-- A team's member sees only their own calls to a hosted model.
with paid_for as (
    select workload from ledger_daily where in_view(day, cluster, team, service)
    union select workload from api_daily where in_view(day, cluster, team, service)
),
bounded as (from evidence_findings where finding = 'busy_time_bound'),
traffic as (
    select workload, sum(requests)::bigint as requests,
        sum(input_tokens)::bigint as input_tokens, sum(output_tokens)::bigint as output_tokens,
        sum(unrecorded_tokens)::bigint as unrecorded_tokens,
        sum(seen_seconds) as seen_seconds, sum(busy_seconds) as busy_seconds,
        sum(sampled_seconds) as sampled_seconds, sum(samples) as samples, sum(busy_samples) as busy_samples,
        count(*) filter (where (day, workload) in (select (day, workload) from bounded)) as bounded_days,
        sum(gpu_active_seconds) / nullif(sum(gpu_seen_seconds), 0) as gpu_activity,
        sum(queued_seconds) / nullif(sum(queue_seen_seconds), 0) as mean_queue_depth,
        max(peak_queue_depth) as peak_queue_depth
    from serving_daily
    where in_period(day) and picked('clusters', cluster)
    group by workload
),
prices as (
    select workload, sum(cost) as cost, sum(priced_cost) as priced_cost, sum(priced_tokens)::bigint as priced_tokens,
        sum(working_cost) as working_cost, sum(working_tokens)::bigint as working_tokens
    from serving_costs
    where in_period(day)
    group by workload
),
hosted as (
    select workload, round(sum(requests))::bigint as requests, round(sum(input_tokens))::bigint as input_tokens,
        round(sum(output_tokens))::bigint as output_tokens, sum(cost) filter (is_priced or cost <> 0) as cost,
        sum(cost) filter (is_priced and has_tokens) as priced_cost,
        round(sum(input_tokens + coalesce(output_tokens, 0)) filter (is_priced and has_tokens))::bigint as priced_tokens,
        priced_cost as working_cost, priced_tokens as working_tokens
    from api_daily
    where in_period(day) and picked('clusters', cluster) and not is_health_check
    group by workload
)
from (from traffic join prices using (workload) union all by name from hosted)
where not $is_narrowed or workload in (from paid_for)
order by cost desc, workload
