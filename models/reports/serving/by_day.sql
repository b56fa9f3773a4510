-- One row a day and serving workload, of those named.
select day, workload, requests, input_tokens, output_tokens,
    busy_seconds / nullif(seen_seconds, 0) as busy_share,
    gpu_active_seconds / nullif(gpu_seen_seconds, 0) as gpu_activity
from serving_daily
where in_period(day) and list_contains($workloads::varchar[], workload)
order by day, workload
