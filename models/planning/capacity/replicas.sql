-- One row per serving workload: its replicas in the last 24 billed hours, and what one costs an hour.
with latest as (
    select cluster, window_start, window_end, micros(window_start, window_end) as length,
        sum(length) over (partition by cluster order by window_start desc) - length as later
    from billed_windows
    where in_period(day)
    qualify later < 24 * 3600e6
),
totals as (select cluster, sum(length) as length, min(window_start)::date - 1 as since from latest group by cluster),
prices as (
    select workload, sum(cost) * 3600 / nullif(sum(replica_seconds), 0) as hourly_cost
    from pods join totals using (cluster)
    where in_period(day) and day >= since and list_contains($workloads, workload)
    group by workload
)
select w.workload, greatest(round(max(w.replicas)), 1)::integer as most,
    sum(w.replicas * l.length) / any_value(t.length) as mean, any_value(p.hourly_cost) as hourly_cost
from serving_windows as w
join latest as l using (cluster, window_start, window_end)
join totals as t using (cluster)
join prices as p using (workload)
where in_period(w.day)
group by w.workload
