-- One row a serving workload. Team and service filters pick workloads; the figures are the whole workload's.
with paid_for as (select distinct workload from ledger_daily where in_view(day, cluster, team, service)),
traffic as (
    select workload, sum(requests)::bigint as requests,
        sum(input_tokens)::bigint as input_tokens, sum(output_tokens)::bigint as output_tokens,
        sum(unrecorded_tokens)::bigint as unrecorded_tokens,
        sum(seen_seconds) as seen_seconds, sum(busy_seconds) as busy_seconds,
        sum(sampled_seconds) as sampled_seconds, sum(samples) as samples, sum(busy_samples) as busy_samples,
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
)
select *
from traffic
join prices using (workload)
where not $is_narrowed or workload in (from paid_for)
order by cost desc, workload
