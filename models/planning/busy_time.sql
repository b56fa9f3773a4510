-- One row per workload whose work was seen pod by pod: its busy time, and all that was watched. Where request records
-- and metrics each watched a part, the one that watched longer is used.
with sources as (
    select workload, coalesce(from_metrics, false) as from_metrics, sum(requests)::bigint as requests,
        sum(request_seconds) filter (from_metrics is not true) / nullif(sum(requests), 0) as mean_request_seconds,
        sum(busy_seconds * gpus) / 3600 as gpu_hours,
        sum(busy_seconds * hourly_cost) / 3600 as cost,
        sum(micros(start, "end") * hourly_cost) / 3600e6 as watched_cost,
        count(distinct day) as days, coalesce(max(margin_seconds), 0) as margin_seconds, sum(micros(start, "end")) as watched
    from pod_spans
    where in_period(day) and is_watched and list_contains($workloads, workload)
    group by all
    having count(first_busy) > 0
)
select * exclude (watched, watched_cost)
from sources
qualify row_number() over (partition by workload order by watched desc, from_metrics) = 1
order by watched_cost - cost desc, workload
