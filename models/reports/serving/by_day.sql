-- One row per day and serving workload, of those named.
select day, workload, requests, input_tokens, output_tokens,
    busy_seconds / nullif(seen_seconds, 0) as busy_share,
    gpu_active_seconds / nullif(gpu_seen_seconds, 0) as gpu_activity
from serving_daily
where in_period(day) and list_contains($workloads::varchar[], workload)
union all by name
select day, workload, round(sum(requests))::bigint as requests, round(sum(input_tokens))::bigint as input_tokens,
    round(sum(output_tokens))::bigint as output_tokens
from api_daily
where in_period(day) and picked('clusters', cluster) and list_contains($workloads::varchar[], workload)
    and not is_health_check
group by all
order by day, workload
