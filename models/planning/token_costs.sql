-- One row per serving workload with counted tokens: its cost and tokens over the time in which both are known.
with priced as (
    select workload, min(cluster) as cluster, sum(priced_cost) as cost, sum(priced_tokens)::bigint as tokens
    from serving_costs
    where in_period(day) and list_contains($workloads, workload)
    group by workload
),
traffic as (
    select workload, sum(input_tokens)::bigint as input_tokens, sum(output_tokens)::bigint as output_tokens,
        sum(requests)::bigint as requests, sum(busy_seconds) / nullif(sum(seen_seconds), 0) as utilization
    from serving_daily
    where in_period(day)
    group by workload
),
bills as (select workload, sum(cost) as billed_cost from pods where in_period(day) and list_contains($workloads, workload) group by workload)
select *, 1e6 * cost::double / tokens as cost_per_million_tokens
from priced join traffic using (workload) join bills using (workload)
where tokens > 0 and cost > 0
order by cost desc, workload
