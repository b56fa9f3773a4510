-- One row per workload whose requests were recorded pod by pod: its busy time, and all that was watched.
select workload, sum(requests)::bigint as requests,
    sum(request_seconds) / nullif(sum(requests), 0) as mean_request_seconds,
    sum(busy_seconds * gpus) / 3600 as gpu_hours,
    sum(busy_seconds * hourly_cost) / 3600 as cost,
    sum(micros(start, "end") * hourly_cost) / 3600e6 as watched_cost
from pod_spans
where in_period(day) and is_watched and list_contains($workloads, workload)
group by workload
having count(first_busy) > 0
order by watched_cost - cost desc, workload
